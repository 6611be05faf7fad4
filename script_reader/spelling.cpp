#include "script_reader/spelling.h"

#include <algorithm>
#include <cctype>

namespace simi::reader {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// Follows the source and the word's parts side by side. The tree knows where each expansion ends.
class Speller {
 public:
  Speller(const Word& word, std::string_view source, Surroundings surroundings)
      : parts_(word.parts()),
        source_(source.substr(0, word.span.end)),
        at_(word.span.begin),
        surroundings_(surroundings) {
    spelling_.part_offsets.assign(parts_.size(), at_);
  }

  Spelling spell() && {
    while (at_ < source_.size()) step();
    return std::move(spelling_);
  }

 private:
  void step() {
    const char c = source_[at_];
    const char next = at_ + 1 < source_.size() ? source_[at_ + 1] : ' ';
    const bool quoted = in_double_quotes_ || surroundings_ != Surroundings::kNone;
    if (c == '\\') return next == '\n' ? void(at_ += 2) : take(Spelling::kQuoted, at_ + 2);
    if (c == '\'' && !quoted) return take(Spelling::kQuoted, after('\'', at_ + 1));
    if (c == '$' && (next == '[' || (!quoted && is_one_of(next, "'\"")))) {
      spelling_.dollar_forms.push_back({next, at_});
      return take(Spelling::kQuoted, next == '\'' ? after_escaped_quotes() : at_ + 1);
    }
    const bool is_parameter =
        std::isalnum(static_cast<unsigned char>(next)) != 0 || is_one_of(next, "_@*#?-$!");
    if (c == '`' || (c == '$' && (is_parameter || is_one_of(next, "{("))) ||
        (!quoted && is_one_of(c, "<>") && next == '(')) {
      return take(Spelling::kExpansion, after_expansion(next));
    }
    in_double_quotes_ ^= c == '"' && surroundings_ != Surroundings::kHereDocument;
    take(quoted || c == '"' ? Spelling::kQuoted : c, at_ + 1);
  }

  void take(char shape, std::size_t end) {
    if (shape != Spelling::kQuoted || !spelling_.shape.ends_with(shape)) {
      spelling_.shape += shape;
      spelling_.shape_offsets.push_back(at_);
    }
    at_ = std::max<std::size_t>(end, at_ + 1);
  }

  [[nodiscard]] std::size_t after(char c, std::size_t from) const {
    return std::min(source_.find(c, from), source_.size()) + 1;
  }

  [[nodiscard]] std::size_t after_escaped_quotes() const {
    std::size_t end = at_ + 2;
    while (end < source_.size() && source_[end] != '\'') end += source_[end] == '\\' ? 2 : 1;
    return end + 1;
  }

  std::size_t after_expansion(char second) {
    while (part_ < parts_.size() && parts_[part_].kind < PartKind::kVariable) ++part_;
    if (part_ == parts_.size()) return at_ + 1;
    spelling_.part_offsets[part_] = at_;
    const WordPart& part = parts_[part_++];
    if (part.kind == PartKind::kArithmetic) return part.arithmetic->word.span.end + 2;
    if (part.kind >= PartKind::kCommand) {
      return after(part.kind == PartKind::kBackquoted ? '`' : ')',
                   part.command ? part.command->span.end : at_ + 1);
    }
    if (part.kind == PartKind::kModified) {
      const CompiledWord& last = part.modifier->second ? *part.modifier->second : part.modifier->operand;
      return after('}', std::max(at_, last.word.span.end));
    }
    if (second == '{') return after('}', at_);
    return at_ + 1 + (part.kind == PartKind::kVariable ? part.name->name().size() : 1);
  }

  std::span<const WordPart> parts_;
  std::string_view source_;
  std::uint32_t at_;
  Surroundings surroundings_;
  std::size_t part_ = 0;
  bool in_double_quotes_ = false;
  Spelling spelling_;
};

}  // namespace

Spelling spelling_of(const Word& word, std::string_view source, Surroundings surroundings) {
  return Speller(word, source, surroundings).spell();
}

}  // namespace simi::reader
