#include "shell/utilities/regex_syntax.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

using enum RegexPart::Kind;

constexpr size_t kNone = std::string_view::npos;
constexpr int kLargestCount = 255;     // The least RE_DUP_MAX.
constexpr size_t kLargestSize = 1000;  // Roughly, once its counts are written out.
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
  Reader(std::string_view source, RegexDialect dialect, RegexParts& parts)
      : rest_(source), dialect_(dialect), parts_(parts) {}

  Result<RegexFacts> read() {
    facts_.is_literal = true;
    const Result<size_t> size = alternatives(0);
    SIMI_TRY(size);
    if (!rest_.empty()) return kForProgram;
    end_literal();
    if (has_alternatives_) facts_.literal.clear();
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
    for (const bool is_first = is_first_;; is_first_ = is_first) {
      const Result<size_t> more = branch(depth);
      SIMI_TRY(more);
      if ((size += *more) > kLargestSize) return kForProgram;
      if (!dialect_.is_extended || !accept('|')) return size;
      parts_.push_back({kOr});
      has_alternatives_ |= depth == 0;
      facts_.is_ambiguous = true;
      facts_.is_literal = false;
    }
  }

  Result<size_t> branch(int depth) {
    if (ends_branch()) return kForProgram;
    // GNU grep is wrong about anchors in the middle, as in `^b(^$)` and `(^$)b`.
    const size_t ends = end_anchors_;
    if (accept_plain('^')) SIMI_TRY(is_first_ ? anchor(kStart, depth) : kForProgram);
    size_t size = 1;
    while (!ends_branch()) {
      if (accept_plain('$')) {
        if (ends_branch()) {
          SIMI_TRY(anchor(kEnd, depth));
          break;
        }
        // Within a basic expression it is an ordinary character, except to GNU grep before these two.
        if (dialect_.is_extended || contains("|)", rest_[0])) return kForProgram;
        rest_ = {rest_.data() - 1, rest_.size() + 1};
      }
      const Result<size_t> more = end_anchors_ == ends ? piece(depth) : kForProgram;
      SIMI_TRY(more);
      if ((size += *more) > kLargestSize) return kForProgram;
      is_first_ = false;
    }
    return size;
  }

  // In a group of a basic expression, POSIX does not say whether it is one.
  Result<> anchor(RegexPart::Kind kind, int depth) {
    ++anchors_;
    end_anchors_ += kind == kEnd;
    (kind == kStart ? facts_.anchors_start : facts_.anchors_end) = true;
    parts_.push_back({kind});
    return depth > 0 && !dialect_.is_extended ? kForProgram : Result<>();
  }

  // An atom and what repeats it.
  Result<size_t> piece(int depth) {
    const size_t anchors = anchors_;
    const size_t first = parts_.size();
    const bool is_group = accept('(');
    char character = '\0';
    const Result<size_t> size = is_group ? group(depth + 1) : atom(character);
    SIMI_TRY(size);
    const Result<size_t> count = repetition(parts_[first]);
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
    ++facts_.groups;
    parts_.push_back({kOpen, 1, 1});
    const Result<size_t> size = alternatives(depth);
    parts_.push_back({kClose});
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
    parts_.push_back(RegexPart::character(slice(rest_, 0, length), dialect_.ignores_case));
    rest_.remove_prefix(length);
    return 1;
  }

  // How many copies of the atom it takes, or 0 if there is no repetition.
  Result<size_t> repetition(RegexPart& atom) {
    const std::string_view sign = rest_.substr(0, 1);
    if (accept_plain('*') || (dialect_.is_extended && (accept('+') || accept('?')))) {
      atom.least = sign == "+";
      atom.most = sign == "?" ? 1 : RegexPart::kUnbounded;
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
    atom.least = least;
    atom.most = is_open ? RegexPart::kUnbounded : most;
    return most + is_open;
  }

  std::string_view rest_;
  RegexDialect dialect_;
  RegexParts& parts_;
  RegexFacts facts_{};
  std::string run_;  // Of ordinary characters, up to here.
  size_t anchors_ = 0;
  size_t end_anchors_ = 0;
  bool is_first_ = true;  // A match has taken nothing before it gets here.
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

Result<RegexFacts> study_regex(std::string_view source, RegexDialect dialect, RegexParts& parts) {
  if (source.empty() || !is_ascii_text(source) || (dialect.ignores_case && !dialect.has_plain_locale)) {
    return kForProgram;
  }
  if (dialect.is_fixed) return RegexFacts{.literal = std::string(source), .is_literal = true};
  return Reader(source, dialect, parts).read();
}

}  // namespace simi::utilities
