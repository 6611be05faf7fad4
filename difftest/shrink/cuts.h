// The ways to make a script shorter, read from its syntax tree.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.h"

namespace simi::difftest {

enum class Grain : std::uint8_t {
  kCommands,  // Runs of commands go, and a construct gives way to one of its parts.
  kLines,     // Runs of lines go: comments, here-document text, and whatever does not parse.
  kWords,     // Arguments, assignments and redirections go.
  kPieces,    // Parts of a word go.
};

struct Cut {
  std::vector<Span> removed;
  std::string filler;  // Takes the place of the first span.
};

class Cuts {
 public:
  // `script` must outlive this. Larger cuts come before those inside them.
  Cuts(std::string_view script, Grain grain);

  [[nodiscard]] std::size_t size() const { return cuts_.size(); }

  // The script after one cut, which may not parse. A here-document goes or stays with its operator.
  [[nodiscard]] std::string apply(std::size_t index) const;

 private:
  struct HereDocument {
    Span redirection;
    Span body;
  };

  class Finder;

  std::string_view script_;
  std::vector<Cut> cuts_;
  std::vector<HereDocument> here_documents_;
};

}  // namespace simi::difftest
