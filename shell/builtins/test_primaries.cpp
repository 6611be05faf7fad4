#include "shell/builtins/test_primaries.h"

#include <regex.h>
#include <unistd.h>

#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/exec/subshell.h"
#include "shell/sys/files.h"

namespace simi::builtins {
namespace {

// Whether the file exists. A light subshell forks if the path, such as /dev/stdout, leads to a descriptor
// that it lacks.
Result<bool> look_at(Shell& shell, std::string_view path, sys::FileStatus& status,
                     bool follows_links = true) {
  const bool exists = static_cast<bool>(sys::get_status(path.data(), status, follows_links));
  for (int fd = 0; fd <= 1 && shell.light_subshell; ++fd) {
    sys::FileStatus ours;
    if (!shell.light_subshell->lacks(fd) ||
        (sys::get_status(fd, ours) && !(exists && sys::is_same_file(ours, status))))
      continue;
    SIMI_TRY(shell.require_process());
    return look_at(shell, path, status, follows_links);
  }
  return exists;
}

[[gnu::noinline]] Result<bool> test_file(Shell& shell, char letter, std::string_view path) {
  sys::FileStatus status;
  const Result<bool> exists = look_at(shell, path, status, letter != 'h' && letter != 'L');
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
    case 's': return status.st_size > 0;
    case 'G': return status.st_gid == ::getegid();
    case 'O': return status.st_uid == ::geteuid();
    case 'r': return sys::may_access(path.data(), R_OK);
    case 'w': return sys::may_access(path.data(), W_OK);
    case 'x': return sys::may_access(path.data(), X_OK);
    default: return true;
      // clang-format on
  }
}

[[gnu::noinline]] Result<bool> compare_files(Shell& shell, std::string_view left, Comparison comparison,
                                             std::string_view right) {
  if (comparison == Comparison::kSameFile)
    SIMI_TRY(shell.require_process());  // As in `/proc/self -ef /proc/$$`.
  if (comparison == Comparison::kOlder) left.swap(right);
  sys::FileStatus a;
  sys::FileStatus b;
  if (!sys::get_status(left.data(), a)) return false;
  if (!sys::get_status(right.data(), b)) return comparison != Comparison::kSameFile;
  if (comparison == Comparison::kSameFile) return sys::is_same_file(a, b);
  return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                              : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

[[gnu::noinline]] Result<bool> matches_regex(const Shell& shell, std::string_view text,
                                             std::string_view expression) {
  set_library_encoding(shell.utf8);
  regex_t regex;
  if (::regcomp(&regex, expression.data(), REG_EXTENDED | REG_NOSUB) != 0) {
    return error(expression, "bad regular expression");
  }
  const bool matches = ::regexec(&regex, text.data(), 0, nullptr, 0) == 0;
  ::regfree(&regex);
  return matches;
}

[[gnu::noinline]] Error bad_number(std::string_view text) {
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

Result<bool> test_unary(Shell& shell, char letter, std::string_view operand) {
  if (letter == 'n' || letter == 'z') return operand.empty() == (letter == 'z');
  if (letter != 't') return test_file(shell, letter, operand);
  const std::optional<int64_t> fd = parse_integer(operand);
  if (!fd) return bad_number(operand);
  SIMI_TRY(shell.require_process());
  return *fd == static_cast<int>(*fd) && !sys::PrivateFd::is_private(static_cast<int>(*fd)) &&
         sys::is_terminal(static_cast<int>(*fd));
}

Result<bool> test_binary(Shell& shell, std::string_view left, Comparison comparison, std::string_view right) {
  using enum Comparison;
  if (comparison == kSameText || comparison == kOtherText) {
    return (left == right) == (comparison == kSameText);
  }
  if (comparison == kSortsBefore || comparison == kSortsAfter) {
    return comparison == kSortsBefore ? left < right : right < left;
  }
  if (comparison == kMatchesRegex) return matches_regex(shell, left, right);
  if (comparison >= kNewer) return compare_files(shell, left, comparison, right);
  const std::optional<int64_t> a = parse_integer(left);
  const std::optional<int64_t> b = parse_integer(right);
  if (!a || !b) return bad_number(a ? right : left);
  if (*a == *b) return comparison == kEqual || comparison == kLessOrEqual || comparison == kGreaterOrEqual;
  if (*a < *b) return comparison == kNotEqual || comparison == kLess || comparison == kLessOrEqual;
  return comparison == kNotEqual || comparison == kGreater || comparison == kGreaterOrEqual;
}

}  // namespace simi::builtins
