#include "shell/regex/reader.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/sys/stack.h"

namespace simi::regex {
namespace {

using enum Part::Kind;

constexpr size_t kNone = std::string_view::npos;
constexpr uint32_t kLargestCount = 32767;  // glibc's RE_DUP_MAX.
constexpr size_t kMostNumbered = 9;
// Of a portable expression.
constexpr uint32_t kLargestPortableCount = 255;  // The least RE_DUP_MAX.
constexpr size_t kLargestPortableSize = 1000;    // Roughly, once its counts are written out.
constexpr int kDeepestPortableGroup = 9;

constexpr std::string_view kWordCharacters = "[:alnum:]_]";

bool is_class(std::string_view name) {
  constexpr std::string_view kNames =
      " alnum alpha blank cntrl digit graph lower print punct space upper xdigit ";
  return !contains(name, ' ') && kNames.find(join({" ", name, " "})) != kNone;
}

class Reader {
 public:
  Reader(std::string_view source, Syntax syntax, Arena& arena, Parts& parts, Facts& facts)
      : rest_(source), syntax_(syntax), arena_(arena), parts_(parts), facts_(facts) {}

  Result<> read() {
    facts_.is_portable = facts_.is_literal = true;
    alternatives();
    end_literal();
    if (has_alternatives_) facts_.literal.clear();
    if (!failure_) return {};
    return failure_ == kTooLarge ? error(failure_) : error("bad regular expression", failure_);
  }

 private:
  // The first failure counts. No text is left after it, so each rule stops by itself.
  void fail(const char* why) {
    if (!failure_) failure_ = why;
    rest_ = {};
  }

  // Notes what programs do not all read alike.
  void doubt_if(bool condition) { facts_.is_portable = facts_.is_portable && !condition; }

  // In a basic expression these operators have a backslash in front.
  [[nodiscard]] bool is_at(char c) const {
    return syntax_.is_extended ? rest_.starts_with(c) : rest_.size() > 1 && rest_[0] == '\\' && rest_[1] == c;
  }
  bool accept(char c) {
    if (!is_at(c)) return false;
    rest_.remove_prefix(syntax_.is_extended ? 1 : 2);
    return true;
  }
  bool accept_plain(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  [[nodiscard]] bool ends_branch() const {
    return rest_.empty() || (depth_ > 0 && is_at(')')) || (syntax_.is_extended && is_at('|'));
  }
  char32_t take_character(std::string_view& text) const {
    const Character c = first_character(text, syntax_.encoding == Encoding::kUtf8);
    text.remove_prefix(c.size);
    return c.value;
  }

  void end_literal() {
    if (run_.size() > facts_.literal.size()) facts_.literal = run_;
    run_.clear();
  }

  void alternatives() {
    for (const bool is_first = is_first_;; is_first_ = is_first) {
      branch();
      if (!syntax_.is_extended || !accept('|')) return;
      parts_.push_back({kOr});
      has_alternatives_ |= depth_ == 0;
      facts_.is_ambiguous = true;
      facts_.is_literal = false;
    }
  }

  void branch() {
    doubt_if(ends_branch());
    const size_t ends = end_anchors_;
    ++size_;
    for (bool starts_branch = true; !ends_branch(); starts_branch = false) {
      // GNU grep is wrong about anchors in the middle, as in `^b(^$)` and `(^$)b`.
      doubt_if(end_anchors_ != ends && !(rest_[0] == '$' && is_last_character()));
      piece(starts_branch);
    }
  }

  // Of its branch.
  bool is_last_character() {
    const ScopedValue after(rest_, drop(rest_, 1));
    return ends_branch();
  }

  // An atom and what repeats it.
  void piece(bool starts_branch) {
    const size_t anchors = anchors_;
    const size_t first = parts_.size();
    const size_t size_before = size_;
    char plain = '\0';
    accept('(') ? group() : atom(starts_branch, plain);
    if (failure_) return;
    const Part::Kind kind = parts_[first].kind;
    int repetitions = 0;
    for (Part counts{}; repetition(counts); ++repetitions) {
      doubt_if(repetitions > 0 || anchors_ > anchors);
      facts_.is_ambiguous |= kind == kOpen;
      repeat(first, counts, size_before);
    }
    doubt_if(size_ > kLargestPortableSize);
    if (kind == kStart || kind == kEnd) return;
    is_first_ = false;
    if (plain != '\0' && repetitions == 0 && depth_ == 0) {
      run_ += plain;
    } else {
      facts_.is_literal = false;
      end_literal();
    }
  }

  // Sets `least` and `most`, if a repetition is next.
  bool repetition(Part& counts) {
    const std::string_view sign = rest_.substr(0, 1);
    if (accept_plain('*') || (syntax_.is_extended && (accept('+') || accept('?')))) {
      counts.least = sign == "+";
      counts.most = sign == "?" ? 1 : Part::kUnbounded;
      return true;
    }
    if (!accept('{')) return false;
    const std::optional<uint32_t> least = count();
    const bool has_comma = accept_plain(',');
    counts.least = least.value_or(0);
    counts.most = has_comma ? count().value_or(Part::kUnbounded) : counts.least;
    if (!accept('}') || !(least || has_comma) || counts.most < counts.least) fail("a count in { } is wrong");
    const uint32_t largest = counts.most == Part::kUnbounded ? counts.least : counts.most;
    if (largest > kLargestCount) fail(kTooLarge);
    doubt_if(!least || largest > kLargestPortableCount || counts.most == 0);
    return !failure_;
  }

  std::optional<uint32_t> count() {
    std::optional<uint32_t> number;
    for (; !rest_.empty() && is_digit(rest_[0]); rest_.remove_prefix(1)) {
      number = std::min(number.value_or(0) * 10 + digit_value(rest_[0]), kLargestCount + 1);
    }
    return number;
  }

  // Repeats the parts from `first` on.
  void repeat(size_t first, const Part& counts, size_t size_before) {
    const size_t copies = counts.most == Part::kUnbounded ? counts.least + 1 : counts.most;
    size_ = std::min(size_before + (size_ - size_before) * copies, kLargestPortableSize + 1);
    if (counts.most == 0) {
      parts_.cut_at(&parts_[first]);
      enclose(first);
      return;
    }
    if (parts_[first].least != 1 || parts_[first].most != 1) {
      // An anchor, or what has counts already, needs a group to hold these.
      if ((parts_moved_ += parts_.size() - first) > kLongestSource * 10) return fail(kTooLarge);
      enclose(first);
    }
    parts_[first].least = counts.least;
    parts_[first].most = counts.most;
  }

  void enclose(size_t first) {
    parts_.push_back({kClose});
    parts_.push_back({});
    for (size_t i = parts_.size() - 1; i > first; --i) parts_[i] = parts_[i - 1];
    parts_[first] = {.kind = kOpen, .least = 1, .most = 1};
  }

  void group() {
    if (stack_is_low()) return fail(kTooDeep);
    const ScopedValue deeper(depth_, depth_ + 1);
    doubt_if(depth_ > kDeepestPortableGroup);
    const auto number = static_cast<uint8_t>(++facts_.groups <= kMostNumbered ? facts_.groups : 0);
    parts_.push_back({.kind = kOpen, .group = number, .least = 1, .most = 1});
    alternatives();
    if (!accept(')')) return fail("a ( is not closed");
    parts_.push_back({.kind = kClose, .group = number});
    closed_groups_ |= 1U << number;
  }

  // Sets `plain` if the atom matches that ASCII character alone.
  [[gnu::noinline]] void atom(bool starts_branch, char& plain) {
    const bool is_extended = syntax_.is_extended;
    const char c = rest_[0];
    if (c == '*' || (is_extended && contains("+?{", c))) return fail("there is nothing to repeat");
    if (c == '^' && (is_extended || starts_branch)) return anchor(kStart, starts_branch && is_first_);
    if (c == '$' && (is_extended || is_last_character())) return anchor(kEnd, is_last_character());
    ++size_;
    if (c == '[') return bracket();
    if (accept_plain('.')) return add({.kind = kCharacter, .least = 1, .most = 1}, true);
    if (accept_plain('\\')) {
      if (rest_.empty()) return fail("it ends in a backslash");
      if (!contains(is_extended ? "^$*+?{}()|.[\\]" : "^$*.[\\]", rest_[0])) return extension();
    } else {
      // Within a basic expression `$` is an ordinary character, except to GNU grep before these two.
      doubt_if(is_extended ? contains("})", c) : c == '$' && contains("|)", rest_[1]));
    }
    plain = rest_[0];
    return add(Part::character(take_character(rest_)));
  }

  void add(Part part, bool is_negated = false) {
    if (syntax_.ignores_case) part.ignore_case();
    if (is_negated) part.negate();
    parts_.push_back(part);
  }

  void anchor(Part::Kind kind, bool is_in_place) {
    // In a group of a basic expression, POSIX does not say whether it is one.
    doubt_if(!is_in_place || (depth_ > 0 && !syntax_.is_extended));
    rest_.remove_prefix(1);
    ++anchors_;
    end_anchors_ += kind == kEnd;
    (kind == kStart ? facts_.anchors_start : facts_.anchors_end) = true;
    parts_.push_back({kind});
  }

  // After a backslash that stands before no special character.
  void extension() {
    facts_.is_portable = false;
    const char c = rest_[0];
    char32_t meant = take_character(rest_);
    if (c >= '1' && c <= '9') {
      const auto number = static_cast<uint8_t>(digit_value(c));
      if (!(closed_groups_ >> number & 1)) return fail("a back-reference has no group before it");
      facts_.referenced_groups |= 1U << number;
      parts_.push_back({.kind = kBackReference, .group = number, .least = 1, .most = 1});
      return;
    }
    if (const size_t index = std::string_view("<>bB").find(c); index != kNone) {
      Part edge = Part::one_of(kWordCharacters, syntax_.encoding, arena_);
      edge.kind = static_cast<Part::Kind>(static_cast<size_t>(kWordStart) + index);
      edge.least = edge.most = 0;
      return add(edge);
    }
    if (const size_t index = std::string_view("wWsSdD").find(c); index != kNone) {
      const std::string_view list = index < 2 ? kWordCharacters : index < 4 ? "[:space:]]" : "0-9]";
      return add(Part::one_of(list, syntax_.encoding, arena_), index % 2 == 1);
    }
    if (const size_t index = std::string_view("aefnrt").find(c); index != kNone)
      meant = "\a\33\f\n\r\t"[index];
    if (c == 'x') {
      const bool has_braces = accept_plain('{');
      meant = 0;
      for (int left = has_braces ? 6 : 2; left > 0 && !rest_.empty() && digit_value(rest_[0]) < 16; --left) {
        meant = meant * 16 + digit_value(static_cast<int>(take_character(rest_)));
      }
      if (has_braces && !accept_plain('}')) return fail("a \\x{ is not closed");
    }
    return add(Part::character(meant));
  }

  void bracket() {
    const size_t length = bracket_length(rest_);
    if (length == 0) return fail("a [ is not closed");
    const bool is_negated = rest_[1] == '^';
    const std::string_view list = slice(rest_, 1 + is_negated, length);
    rest_.remove_prefix(length);
    facts_.longest_bracket = std::max(facts_.longest_bracket, length);
    check_members(slice(list, 0, list.size() - 1));
    return add(Part::one_of(list, syntax_.encoding, arena_), is_negated);
  }

  void check_members(std::string_view members) {
    // GNU refuses what looks like a class without its second pair of brackets.
    doubt_if(members.size() > 1 && members.starts_with(':') && members.ends_with(':'));
    for (std::string_view rest = members; !rest.empty();) {
      if (rest.starts_with("[:")) {
        const size_t end = rest.find(":]", 2);
        if (end == kNone || !is_class(slice(rest, 2, end))) return fail("a class is unknown");
        facts_.has_class = true;
        rest.remove_prefix(end + 2);
        continue;
      }
      const bool is_inner_hyphen = rest[0] == '-' && rest.size() > 1 && rest.size() < members.size();
      const char32_t low = take_member(rest);
      if (rest.size() < 2 || rest[0] != '-') {
        if (is_inner_hyphen) return fail("a range is wrong");
        continue;
      }
      rest.remove_prefix(1);
      doubt_if(low == '-' || rest[0] == '[');
      const bool ends_in_class = rest.starts_with("[:");
      const char32_t high = take_member(rest);
      if (low > high || ends_in_class) return fail("a range is wrong");
      facts_.has_range_beyond_digits |= low < '0' || high > '9';
    }
  }

  // A character, which may be spelled `[.c.]` or `[=c=]`.
  char32_t take_member(std::string_view& rest) {
    if (!rest.starts_with("[.") && !rest.starts_with("[=")) return take_character(rest);
    facts_.is_portable = false;
    const char closer[] = {rest[1], ']'};
    rest.remove_prefix(2);
    const char32_t c = rest.empty() ? 0 : take_character(rest);
    if (!rest.starts_with({closer, 2})) fail("a collating element is unknown");
    rest.remove_prefix(std::min<size_t>(rest.size(), 2));
    return c;
  }

  std::string_view rest_;
  const Syntax syntax_;
  Arena& arena_;
  Parts& parts_;
  Facts& facts_;
  const char* failure_ = nullptr;
  std::string run_;  // Of ordinary characters, up to here.
  int depth_ = 0;
  size_t size_ = 0;  // As far as it is portable.
  size_t parts_moved_ = 0;
  size_t anchors_ = 0;
  size_t end_anchors_ = 0;
  unsigned closed_groups_ = 0;  // A bit for each number.
  bool is_first_ = true;        // A match has taken nothing before it gets here.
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

Result<> read(std::string_view source, Syntax syntax, Arena& arena, Parts& parts, Facts& facts) {
  if (source.size() > kLongestSource) return error(kTooLarge);
  return Reader(source, syntax, arena, parts, facts).read();
}

}  // namespace simi::regex
