// The gateway's way to the file system.
#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/exec/subshell.h"
#include "shell/sys/account.h"
#include "shell/sys/process.h"
#include "shell/sys/process_paths.h"
#include "shell/sys/record_locks.h"

namespace simi {
namespace {

bool is_fifo(CString path) {
  sys::FileStatus status;
  return sys::get_status(path.c_str(), status) && S_ISFIFO(status.st_mode);
}

// Fails for one that is large, or whose names may be those of processes.
bool list_harmless_directory(CString path, bool wants_directories, Buffer& names) {
  constexpr size_t kMostEntries = 256;
  const Result<sys::FileSystem> kind = sys::file_system_of(path.c_str());
  if (!kind) return kind.error().code() == ENOENT || kind.error().code() == ENOTDIR;
  return *kind != sys::FileSystem::kProc && !sys::may_hold_record_lock() &&
         sys::list_directory(path.c_str(), wants_directories, names, kMostEntries);
}

}  // namespace

// Looking at a file needs no process, unless the path could tell which process looks.
Result<> Gateway::use_path(CString path) {
  SIMI_TRY(begin_work(Subshell::kBytesInPathLookup));
  return shell_.light_subshell && sys::may_lead_through_process(path) ? shell_.take_process() : Result<>();
}

Result<sys::Fd> Gateway::open(CString path, int flags) {
  SIMI_TRY(shell_.take_process());
  for (;;) {
    if (recorder() && is_fifo(path)) recorder()->note_wait("open");
    if (sys::first_pending_signal() != 0 && is_fifo(path)) SIMI_TRY(run_traps());
    Result<sys::Fd> file = sys::open(path.c_str(), flags, true);
    if (file || file.error().code() != EINTR) return file;
    // As in ash, a trapped signal ends the wait, so that a loop can see a flag that the trap has set.
    const bool gives_up = sys::first_pending_signal() != 0 && !shell_.options.posix;
    SIMI_TRY(run_traps());
    if (gives_up) return file;
  }
}

// Opening /dev/null, or a stored file for reading, neither waits nor has an effect.
sys::Fd Gateway::open_unnoticed(CString path, int flags) {
  sys::FileStatus status;
  if (!get_status(path, status).value_or(false) || !shell_.light_subshell) return {};
  const bool is_stored = S_ISREG(status.st_mode) && status.st_blocks > 0;
  if (!(sys::is_null_device(status) || (is_stored && flags == O_RDONLY)) || sys::may_hold_record_lock()) {
    return {};
  }
  Result<sys::Fd> file = sys::open_at_once(path.c_str(), flags & (O_ACCMODE | O_APPEND), status);
  return file && sys::make_blocking(file->get()) ? std::move(*file) : sys::Fd();
}

Result<bool> Gateway::get_status(CString path, sys::FileStatus& status, bool follows_links) {
  SIMI_TRY(use_path(path));
  const Result<> found = sys::get_status(path.c_str(), status, follows_links);
  if (found || sys::means_no_file(found.error())) return static_cast<bool>(found);
  return error(path, found.error());
}

Result<bool> Gateway::may_access(CString path, sys::Access access) {
  SIMI_TRY(use_path(path));
  const Result<bool> allowed = sys::may_access(path.c_str(), access);
  return allowed ? allowed : error(path, allowed.error());
}

Result<bool> Gateway::exists(CString path) {
  sys::FileStatus status;
  return get_status(path, status, false);
}

Result<> Gateway::read_directory(CString path, bool wants_directories, Buffer& names) {
  SIMI_TRY(use_path(path));
  if (const size_t start = names.size(); shell_.light_subshell) {
    // Matching four bytes of the names is about a step.
    if (list_harmless_directory(path, wants_directories, names))
      return begin_work((names.size() - start) * Subshell::kBytesInStep / 4);
    names.set_size(start);
    SIMI_TRY(shell_.take_process());
  }
  const Result<> read = sys::list_directory(path.c_str(), wants_directories, names);
  // A process's directories in /proc give ESRCH once it has gone.
  if (read || sys::means_no_file(read.error()) || read.error().code() == ESRCH ||
      read.error().code() == EPERM) {
    return {};
  }
  return error(join({"cannot read the directory ", path}), read.error());
}

// The user database may be on another machine.
Result<std::optional<std::string>> Gateway::home_directory(CString user) {
  SIMI_TRY(shell_.take_process());
  Result<std::optional<std::string>> home = sys::home_directory(user.c_str());
  if (!home) return error(join({"cannot look up ~", user}), home.error());
  return home;
}

const std::string& Gateway::logical_directory() const { return shell_.working_directory(); }

Result<std::string> Gateway::physical_directory() {
  SIMI_TRY(shell_.is_under_way());
  return sys::working_directory();
}

bool Gateway::mode_allows(const sys::FileStatus& status, sys::Access access) {
  return sys::mode_allows(status, access);
}

bool Gateway::is_owner(const sys::FileStatus& status) { return status.st_uid == sys::effective_user(); }

bool Gateway::is_in_own_group(const sys::FileStatus& status) {
  return status.st_gid == sys::effective_group();
}

}  // namespace simi
