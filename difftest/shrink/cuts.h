// The ways to make a script simpler, read from its syntax tree. A cut is only a proposal: it may break the
// script, and the reducer tries it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/script.h"

namespace simi::difftest {

struct Edit {
  Span span;
  std::string text;  // Takes its place.
};

using Cut = std::vector<Edit>;

// Each of these finds one kind of cut in `text`, larger ones before those inside them.
using CutFinder = std::vector<Cut>(std::string_view text, const Script& parsed);

// Removals.
CutFinder command_cuts;  // Runs of commands go, and a construct gives way to one of its parts.
CutFinder line_cuts;     // Runs of lines go: comments, here-document text, and whatever does not parse.
CutFinder word_cuts;     // Arguments, assignments and redirections go.
CutFinder piece_cuts;    // Parts of a word go, or of any line if the script does not parse.
CutFinder loops_by_their_parts;  // A loop gives way to a command at any depth in it, or to nothing.

// Replacements.
CutFinder plainer_commands;  // A call becomes printf, a substitution a subshell, a loop one of its rounds.
CutFinder plainer_words;     // A word becomes a constant, or one of the expansions in it.
CutFinder inlined_values;    // A variable's constant value takes the place of its uses.

// Changes of spelling.
CutFinder smaller_numbers;
CutFinder smaller_counts;  // Only the quick tries, on numbers large enough to make a loop slow.
CutFinder shorter_names;
CutFinder joined_lines;

// Applies cuts to one script, which must outlive this.
class Cutter {
 public:
  Cutter(std::string_view text, const Script& parsed);

  // The result may not parse. A here-document goes or stays with its operator.
  [[nodiscard]] std::string apply(const Cut& cut) const;

 private:
  struct HereDocument {
    Span redirection;
    Span body;
  };

  std::string_view text_;
  std::vector<HereDocument> here_documents_;
};

}  // namespace simi::difftest
