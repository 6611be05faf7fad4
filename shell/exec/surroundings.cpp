// What could make any program, however well known, do something else than usual.
#include "shell/base/text.h"
#include "shell/exec/stand_in.h"
#include "shell/exec/subshell.h"
#include "shell/sys/file_work.h"
#include "shell/sys/record_locks.h"

namespace simi {
namespace {

// How the entries begin that the loader, the C library or one of the programs acts on.
constexpr std::string_view kSteering =
    "LD_ GLIBC_ GCONV_PATH= LOCPATH= MALLOC_ POSIXLY_CORRECT= _POSIX2_VERSION= GREP_";

bool steers_programs(std::string_view entry) {
  for (std::string_view rest = kSteering; !rest.empty();) {
    if (entry.starts_with(take_until(rest, ' '))) return true;
  }
  return false;
}

bool is_plain_locale(std::string_view name) {
  return name.empty() || name == "C" || name == "POSIX" || name == "C.UTF-8" || name == "C.utf8";
}

}  // namespace

Result<Surroundings> study_surroundings(Shell& shell) {
  if (const char* const obstacle = obstacle_to_shortcuts(shell)) return error(obstacle);
  size_t size = 0;
  std::string_view all_locales;
  bool others_are_plain = true;
  for (const char* const* next = shell.variables.environment(); *next; ++next) {
    const std::string_view entry = *next;
    size += entry.size() + sizeof(CString);
    if (!contains("LGMP_", **next)) continue;
    std::string_view value = entry;
    const std::string_view name = take_until(value, '=');
    if (steers_programs(entry)) return error({name, " is set"});
    if (name == "LC_ALL") all_locales = value;
    if (name == "LC_COLLATE" || name == "LC_CTYPE" || name == "LANG")
      others_are_plain &= is_plain_locale(value);
  }
  if (sys::FileStatus status; sys::get_status("/etc/ld.so.preload", status).error().code() != ENOENT) {
    return error("/etc/ld.so.preload may exist");
  }
  if (sys::gained_privileges()) return error("the shell is set-id");
  if (sys::may_hold_record_lock()) return error("the shell may hold a record lock");
  return Surroundings{all_locales.empty() ? others_are_plain : is_plain_locale(all_locales), size};
}

}  // namespace simi
