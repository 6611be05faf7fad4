#include "shell/syntax/script.h"

#include "shell/base/text.h"
#include "shell/syntax/parser.h"

namespace simi {

Script::Script(std::string_view text) {
  const size_t skipped = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  StringSource source(drop(text, skipped));
  source.listener = this;
  Parser parser(source, names_, nullptr, 1, skipped);
  do {
    if (const Command* command = parser.parse_complete_command(tree_)) commands_.push_back(command);
    error_ = parser.error();
  } while (!error_ && !parser.met_end());
}

std::optional<std::string> constant_text(const Word& word) {
  std::string text;
  for (const WordPart& part : word.parts()) {
    if (part.kind != PartKind::kLiteral && part.kind != PartKind::kAssignmentTilde) return std::nullopt;
    text += part.text();
  }
  return text;
}

}  // namespace simi
