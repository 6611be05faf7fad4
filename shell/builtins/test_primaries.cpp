#include "shell/builtins/test_primaries.h"

#include <algorithm>

#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/regex/matches.h"

namespace simi::builtins {
namespace {

[[gnu::noinline]] Result<bool> test_file(Call& call, char letter, CString path) {
  using enum sys::Access;
  const sys::Access access = letter == 'r' ? kRead : letter == 'w' ? kWrite : kExecute;
  // ash goes by the mode bits, so that `[ -x hook ] && . hook` works on a `noexec` mount.
  if (call.state.options.posix && contains("rwx", letter)) return call.gateway.may_access(path, access);
  sys::FileStatus status;
  Result<bool> exists = call.gateway.get_status(path, status, letter != 'h' && letter != 'L');
  if (!exists || !*exists) return exists;
  switch (letter) {
    // clang-format off
    case 'b': return S_ISBLK(status.st_mode);
    case 'c': return S_ISCHR(status.st_mode);
    case 'd': return S_ISDIR(status.st_mode);
    case 'f': return S_ISREG(status.st_mode);
    case 'h': case 'L': return S_ISLNK(status.st_mode);
    case 'p': return S_ISFIFO(status.st_mode);
    case 'S': return S_ISSOCK(status.st_mode);
    case 'g': return (status.st_mode & S_ISGID) != 0;
    case 'k': return (status.st_mode & S_ISVTX) != 0;
    case 'u': return (status.st_mode & S_ISUID) != 0;
    case 'r': case 'w': case 'x': return Gateway::mode_allows(status, access);
    case 's': return status.st_size > 0;
    case 'G': return Gateway::is_in_own_group(status);
    case 'O': return Gateway::is_owner(status);
    default: return true;
      // clang-format on
  }
}

SIMI_RARE Result<bool> compare_files(Call& call, CString left, Comparison comparison, CString right) {
  if (comparison == Comparison::kOlder) std::swap(left, right);
  sys::FileStatus a;
  sys::FileStatus b;
  if (const Result<bool> exists = call.gateway.get_status(left, a); !exists.value_or(false)) return exists;
  const Result<bool> exists = call.gateway.get_status(right, b);
  SIMI_TRY(exists);
  if (!*exists) return comparison != Comparison::kSameFile;
  if (comparison == Comparison::kSameFile) return sys::is_same_file(a, b);
  if (a.st_mtim.tv_sec != b.st_mtim.tv_sec) return a.st_mtim.tv_sec > b.st_mtim.tv_sec;
  // ash compares whole seconds, so a file is not newer than a copy of it that has lost the fraction.
  return call.state.options.posix && a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

SIMI_RARE Result<bool> matches_regex(Call& call, CString text, CString expression) {
  // A short expression with counts, such as (a{255}){255}, can be a large one.
  const size_t repeats = contains(expression, '{') || contains(expression, '\\') ? UINT16_MAX : 1;
  SIMI_TRY(call.gateway.begin_work(
      std::min<uint64_t>(uint64_t{expression.size()} * (text.size() + 64) * repeats, SIZE_MAX)));
  const Result<bool> found = regex::matches(expression, text, call.state.utf8);
  return found ? found : error(abbreviated(expression), found.error());
}

SIMI_RARE Error bad_number(std::string_view text) {
  return text.empty() ? error("a number is needed, but the argument is empty") : error(text, "bad number");
}

constexpr unsigned pair(char first, char second) {
  return static_cast<unsigned char>(first) << 8 | static_cast<unsigned char>(second);
}

}  // namespace

Comparison comparison_named(std::string_view word, bool is_conditional) {
  using enum Comparison;
  const bool has_dash = word.size() == 3 && word[0] == '-';
  if (word.empty() || (word.size() > 2 && !has_dash) || (!has_dash && is_letter(word[0]))) return kNone;
  if (has_dash && !is_letter(word[1])) return kNone;
  switch (pair(word.data()[has_dash], word.data()[has_dash + 1])) {
    // clang-format off
    case pair('=', 0): case pair('=', '='): return kSameText;
    case pair('!', '='): return kOtherText;
    case pair('<', 0): return kSortsBefore;
    case pair('>', 0): return kSortsAfter;
    case pair('=', '~'): return is_conditional ? kMatchesRegex : kNone;
    case pair('e', 'q'): return kEqual;
    case pair('n', 'e'): return kNotEqual;
    case pair('l', 't'): return kLess;
    case pair('l', 'e'): return kLessOrEqual;
    case pair('g', 't'): return kGreater;
    case pair('g', 'e'): return kGreaterOrEqual;
    case pair('n', 't'): return kNewer;
    case pair('o', 't'): return kOlder;
    case pair('e', 'f'): return kSameFile;
    default: return kNone;
      // clang-format on
  }
}

bool is_unary_primary(std::string_view word) {
  return word.size() == 2 && word[0] == '-' &&
         (word[1] == 'n' || word[1] == 'z' || contains("fdexrwsLhbcgkptuGOS", word[1]));
}

Result<bool> test_unary(Call& call, char letter, CString operand) {
  if (letter == 'n' || letter == 'z') return operand.empty() == (letter == 'z');
  if (letter != 't') return test_file(call, letter, operand);
  const std::optional<int64_t> fd = parse_integer(operand);
  if (!fd) return bad_number(operand);
  return *fd == static_cast<int>(*fd) ? call.gateway.is_terminal(static_cast<int>(*fd)) : false;
}

Result<bool> test_binary(Call& call, CString left, Comparison comparison, CString right) {
  using enum Comparison;
  if (comparison == kSameText || comparison == kOtherText) {
    return (left == right) == (comparison == kSameText);
  }
  if (comparison == kSortsBefore || comparison == kSortsAfter) {
    return comparison == kSortsBefore ? left < right : right < left;
  }
  if (comparison == kMatchesRegex) return matches_regex(call, left, right);
  if (comparison >= kNewer) return compare_files(call, left, comparison, right);
  const std::optional<int64_t> a = parse_integer(left);
  const std::optional<int64_t> b = parse_integer(right);
  if (!a || !b) return bad_number(a ? right : left);
  if (*a == *b) return comparison == kEqual || comparison == kLessOrEqual || comparison == kGreaterOrEqual;
  if (*a < *b) return comparison == kNotEqual || comparison == kLess || comparison == kLessOrEqual;
  return comparison == kNotEqual || comparison == kGreater || comparison == kGreaterOrEqual;
}

}  // namespace simi::builtins
