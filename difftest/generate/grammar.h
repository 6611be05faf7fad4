// A weighted grammar, and the random texts that it derives.
//
// A rule is a line `name:` and then one indented line for each alternative; `#` starts a comment line.
//
//     WEIGHT CONDITION... | TEXT
//
// A condition is a flag that must be set, or `!flag`. The condition `deep` marks an alternative that can
// recurse: its weight falls with the depth, to nothing, so that every derivation ends. A line
// `name: a b c` is a rule of single words with equal weights, which further alternatives may follow.
// In TEXT, ¶ is a newline, → a tab, and:
//
//     «rule»              a text of the rule
//     «rule +flag -flag»  the same, with flags set or cleared for all that it derives
//     «rule single»       the text in single quotes; `double` and `backquoted` are alike
//     «x=rule» ... «x»    a text, and the same text again
//     «#»                 a number that is unique to this use of the alternative
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace simi::difftest {

class Grammar {
 public:
  // Throws std::invalid_argument for a malformed line or a reference to a rule that does not exist.
  explicit Grammar(const std::string& rules);

  // The same seed gives the same text on every machine. `flags` are set from the start.
  [[nodiscard]] std::string derive(const std::string& rule, std::uint64_t seed,
                                   const std::vector<std::string>& flags = {}) const;

 private:
  using Flags = std::uint64_t;

  // Literal text and then, unless `rule` is empty, a reference.
  struct Piece {
    std::string literal;
    std::string rule;
    std::string binding;
    Flags set = 0;
    Flags clear = 0;
    std::string (*quote)(std::string_view) = nullptr;
  };

  struct Alternative {
    unsigned weight = 1;
    bool deep = false;
    Flags required = 0;
    Flags forbidden = 0;
    std::vector<Piece> pieces;
  };

  class Derivation;

  Flags flag(const std::string& name);
  Alternative parse_alternative(const std::string& line);
  void parse_reference(const std::string& reference, Piece& piece);
  void check_references(const Alternative& alternative) const;

  std::map<std::string, std::vector<Alternative>> rules_;
  std::map<std::string, Flags> flags_;
};

}  // namespace simi::difftest
