// A whole script parsed at once, for tools that read scripts rather than run them.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "shell/syntax/input.h"
#include "shell/syntax/tree.h"

namespace simi {

// Owns its nodes, and keeps no reference to the text. Scripts in different threads share nothing.
class Script : Pinned {
 public:
  // A byte-order mark is skipped, and counts in the offsets. No aliases apply.
  explicit Script(std::string_view text);

  // The complete commands, up to the first error.
  [[nodiscard]] std::span<const Command* const> commands() const { return commands_; }
  [[nodiscard]] const std::optional<SyntaxError>& error() const { return error_; }

 private:
  SymbolTable names_;
  Tree tree_;
  std::vector<const Command*> commands_;
  std::optional<SyntaxError> error_;
};

// The value of a word that holds no expansion, with its quotes removed.
std::optional<std::string> constant_text(const Word& word);

}  // namespace simi
