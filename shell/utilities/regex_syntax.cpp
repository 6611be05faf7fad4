#include "shell/utilities/regex_syntax.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr int kLargestCount = 255;  // The least RE_DUP_MAX.
constexpr size_t kLargestSize = 1000;
constexpr int kDeepestGroup = 9;

bool is_class(std::string_view name) {
  constexpr std::string_view kNames =
      " alnum alpha blank cntrl digit graph lower print punct space upper xdigit ";
  return !contains(name, ' ') && kNames.find(join({" ", name, " "})) != kNone;
}

// `members` is what stands between the brackets.
Result<> check_bracket(std::string_view members, RegexDialect dialect) {
  if (members.starts_with('^')) members.remove_prefix(1);
  // GNU refuses what looks like a class without its second pair of brackets.
  if (members.size() > 1 && members.starts_with(':') && members.ends_with(':')) return kForProgram;
  for (size_t at = 0; at < members.size(); ++at) {
    const std::string_view rest = drop(members, at);
    if (rest.starts_with("[.") || rest.starts_with("[=")) return kForProgram;
    if (rest.starts_with("[:")) {
      const size_t end = rest.find(":]", 2);
      if (end == kNone || !is_class(slice(rest, 2, end)) || dialect.ignores_case) return kForProgram;
      at += end + 1;
    } else if (rest.size() > 2 && rest[1] == '-') {
      const bool is_of_digits = is_digit(rest[0]) && is_digit(rest[2]);
      const bool is_in_code_order = is_of_digits || (dialect.has_plain_locale && !dialect.ignores_case);
      if (!is_in_code_order || rest[0] > rest[2] || rest[0] == '-' || rest[2] == '[') return kForProgram;
      at += 2;
    } else if (rest[0] == '-' && at > 0 && rest.size() > 1) {
      return kForProgram;
    }
  }
  return {};
}

class Reader {
 public:
  Reader(std::string_view source, RegexDialect dialect, RegexChain& chain)
      : rest_(source), dialect_(dialect), chain_(chain) {}

  Result<RegexFacts> read() {
    facts_.is_literal = true;
    const Result<size_t> size = alternatives(0);
    SIMI_TRY(size);
    if (!rest_.empty()) return kForProgram;
    end_literal();
    if (has_alternatives_) facts_.literal.clear();
    facts_.size = *size;
    return facts_;
  }

 private:
  // In a basic expression these operators have a backslash in front.
  [[nodiscard]] bool is_at(char c) const {
    return dialect_.is_extended ? rest_.starts_with(c)
                                : rest_.size() > 1 && rest_[0] == '\\' && rest_[1] == c;
  }
  bool accept(char c) {
    if (!is_at(c)) return false;
    rest_.remove_prefix(dialect_.is_extended ? 1 : 2);
    return true;
  }
  bool accept_plain(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  [[nodiscard]] bool ends_branch() const { return rest_.empty() || is_at(')') || is_at('|'); }

  void end_literal() {
    if (run_.size() > facts_.literal.size()) facts_.literal = run_;
    run_.clear();
  }

  // These return the size of what they have read.
  Result<size_t> alternatives(int depth) {
    size_t size = 0;
    for (;;) {
      const Result<size_t> more = branch(depth);
      SIMI_TRY(more);
      if ((size += *more) > kLargestSize) return kForProgram;
      if (!dialect_.is_extended || !accept('|')) return size;
      has_alternatives_ |= depth == 0;
      facts_.is_ambiguous = true;
      facts_.is_literal = false;
    }
  }

  Result<size_t> branch(int depth) {
    if (ends_branch()) return kForProgram;
    if (accept_plain('^')) SIMI_TRY(anchor(RegexChain::Anchor::kStart, depth));
    size_t size = 1;
    while (!ends_branch()) {
      if (accept_plain('$')) {
        if (ends_branch()) {
          SIMI_TRY(anchor(RegexChain::Anchor::kEnd, depth));
          break;
        }
        // Within a basic expression it is an ordinary character.
        if (dialect_.is_extended) return kForProgram;
        rest_ = {rest_.data() - 1, rest_.size() + 1};
      }
      const Result<size_t> more = piece(depth);
      SIMI_TRY(more);
      if ((size += *more) > kLargestSize) return kForProgram;
    }
    return size;
  }

  // In a group of a basic expression, POSIX does not say whether it is one.
  Result<> anchor(RegexChain::Anchor kind, int depth) {
    ++anchors_;
    (kind == RegexChain::Anchor::kStart ? facts_.anchors_start : facts_.anchors_end) = true;
    chain_.add(kind);
    return depth > 0 && !dialect_.is_extended ? kForProgram : Result<>();
  }

  // An atom and what repeats it.
  Result<size_t> piece(int depth) {
    const size_t anchors = anchors_;
    const bool is_group = accept('(');
    char character = '\0';
    const Result<size_t> size = is_group ? group(depth + 1) : atom(character);
    SIMI_TRY(size);
    const Result<size_t> count = repetition();
    SIMI_TRY(count);
    if (*count > 0 && anchors_ > anchors) return kForProgram;
    facts_.is_ambiguous |= is_group && *count > 0;
    if (character != '\0' && *count == 0 && depth == 0) {
      run_ += character;
    } else {
      facts_.is_literal = false;
      end_literal();
    }
    return *size * std::max<size_t>(*count, 1);
  }

  Result<size_t> group(int depth) {
    if (depth > kDeepestGroup) return kForProgram;
    const size_t number = ++facts_.groups;
    chain_.open_group(number);
    const Result<size_t> size = alternatives(depth);
    chain_.close_group(number);
    return size && !accept(')') ? kForProgram : size;
  }

  // Sets `character` if the atom matches that alone.
  Result<size_t> atom(char& character) {
    const std::string_view special = dialect_.is_extended ? "^$*+?{}()|.[\\" : "^$*.[\\";
    const char c = rest_[0];
    size_t length = 1;
    if (c == '[') {
      length = bracket_length(rest_);
      if (length == 0) return kForProgram;
      SIMI_TRY(check_bracket(slice(rest_, 1, length - 1), dialect_));
    } else if (c == '\\') {
      // Any other escape is an extension, a back-reference or undefined.
      if (rest_.size() < 2 || !(contains(special, rest_[1]) || rest_[1] == ']')) return kForProgram;
      character = rest_[length++];
    } else if (c != '.') {
      if (contains(special, c) && (dialect_.is_extended || c == '*')) return kForProgram;
      character = c;
    }
    chain_.add(slice(rest_, 0, length), dialect_.ignores_case);
    rest_.remove_prefix(length);
    return 1;
  }

  // How many copies of the atom it takes, or 0 if there is no repetition.
  Result<size_t> repetition() {
    const std::string_view sign = rest_.substr(0, 1);
    if (accept_plain('*') || (dialect_.is_extended && (accept('+') || accept('?')))) {
      chain_.repeat_last(sign == "+", sign == "?" ? 1 : RegexChain::kUnbounded);
      return 1;
    }
    if (!accept('{')) return 0;
    const size_t end = rest_.find(dialect_.is_extended ? "}" : "\\}");
    if (end == kNone) return kForProgram;
    std::string_view upper = slice(rest_, 0, end);
    const int least = parse_count(take_until(upper, ',')).value_or(-1);
    const int most = upper.empty() ? least : parse_count(upper).value_or(-1);
    const bool is_open = upper.empty() && end > 0 && rest_[end - 1] == ',';
    if (least < 0 || most < least || most > kLargestCount || (most == 0 && !is_open)) return kForProgram;
    rest_.remove_prefix(end);
    accept('}');
    chain_.repeat_last(least, is_open ? RegexChain::kUnbounded : most);
    return most + is_open;
  }

  std::string_view rest_;
  RegexDialect dialect_;
  RegexChain& chain_;
  RegexFacts facts_{};
  std::string run_;  // Of ordinary characters, up to here.
  size_t anchors_ = 0;
  bool has_alternatives_ = false;
};

}  // namespace

size_t bracket_length(std::string_view text) {
  size_t at = text.starts_with("[^") ? 2 : 1;
  if (at < text.size() && text[at] == ']') ++at;
  for (; at < text.size() && text[at] != ']'; ++at) {
    if (text[at] != '[' || at + 1 == text.size() || !contains(":.=", text[at + 1])) continue;
    const char closer[] = {text[at + 1], ']'};
    at = text.find({closer, 2}, at + 2);
    if (at++ == kNone) return 0;
  }
  return at < text.size() ? at + 1 : 0;
}

Result<RegexFacts> study_regex(std::string_view source, RegexDialect dialect, RegexChain& chain) {
  if (source.empty() || !is_ascii_text(source) || (dialect.ignores_case && !dialect.has_plain_locale)) {
    return kForProgram;
  }
  if (dialect.is_fixed) return RegexFacts{.literal = std::string(source), .is_literal = true};
  return Reader(source, dialect, chain).read();
}

}  // namespace simi::utilities
