// A whole script parsed at once, for tools that read scripts rather than run them.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shell/syntax/input.h"
#include "shell/syntax/tree.h"

namespace simi {

// Owns its nodes, and keeps no reference to the text. Scripts in different threads share nothing.
class Script final : StretchListener, Pinned {
 public:
  // A byte-order mark is skipped, and counts in the offsets. No aliases apply.
  explicit Script(std::string_view text);

  // The complete commands, up to the first error.
  [[nodiscard]] std::span<const Command* const> commands() const { return commands_; }
  [[nodiscard]] const std::optional<SyntaxError>& error() const { return error_; }
  // The stretch of a word that begins at this offset, or null.
  [[nodiscard]] const Stretch* stretch_at(uint32_t offset) const {
    const auto found = stretches_.find(offset);
    return found != stretches_.end() ? &found->second : nullptr;
  }

 private:
  void note(uint32_t offset, Stretch stretch) override { stretches_[offset] = stretch; }

  SymbolTable names_;
  Tree tree_;
  std::vector<const Command*> commands_;
  std::optional<SyntaxError> error_;
  std::unordered_map<uint32_t, Stretch> stretches_;
};

// The value of a word that holds no expansion, with its quotes removed.
std::optional<std::string> constant_text(const Word& word);

}  // namespace simi
