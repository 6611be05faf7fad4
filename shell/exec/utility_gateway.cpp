#include "shell/exec/utility_gateway.h"

#include <fcntl.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/exec/subshell.h"
#include "shell/sys/file_work.h"
#include "shell/sys/peeking.h"
#include "shell/sys/process_paths.h"
#include "shell/sys/program_file.h"
#include "shell/sys/record_reader.h"

namespace simi {
namespace {

// Reading a file of the kernel may wait, or have an effect. These are known to give a value and do no more.
constexpr std::string_view kValuesInProc =
    " cmdline consoles cpuinfo devices filesystems meminfo misc modules partitions swaps uptime version ";
constexpr std::string_view kValuesInSys =
    " address dev modalias operstate partition removable ro size uevent ";

// For a regular file that takes no room: it is empty, or the kernel makes it up.
bool is_known_to_be_plain(CString path) {
  const std::string name = join({" ", path.from(path.rfind('/') + 1), " "});
  const bool is_in_proc = path.starts_with("/proc/") && path.rfind('/') == path.find('/', 1);
  const std::string_view values = is_in_proc ? kValuesInProc : path.starts_with("/sys/") ? kValuesInSys : "";
  if (values.find(name) != std::string_view::npos) return true;
  const Result<sys::FileSystem> kind = sys::file_system_of(path.c_str());
  return kind && *kind == sys::FileSystem::kStored;
}

// These lead through a process, but show a shell what they would show its child, which has its mounts and its
// root.
bool is_table_of_mounts(CString path) {
  constexpr std::string_view kTables = " mounts self/mounts self/mountinfo 1/mounts 1/mountinfo ";
  constexpr std::string_view kProc = "/proc/";
  return path.starts_with(kProc) && !contains(path, ' ') &&
         kTables.find(join({" ", path.from(kProc.size()), " "})) != std::string_view::npos;
}

}  // namespace

UtilityGateway::UtilityGateway(Shell& shell, const StandIn& command, bool has_plain_locale)
    : has_plain_locale(has_plain_locale), scratch(shell.scratch), shell_(shell), command_(command) {}

Result<> UtilityGateway::look_at_program(CString path, sys::FileStatus& status) {
  SIMI_TRY(sys::get_status(path.c_str(), status));
  if (S_ISREG(status.st_mode) && !(status.st_mode & (S_ISUID | S_ISGID)) &&
      sys::may_access(path.c_str(), sys::Access::kExecute).value_or(false)) {
    return {};
  }
  return error(path, "set-id, or not to be run");
}

Result<> UtilityGateway::read_program(CString path, const sys::FileStatus& status, Buffer& constants) {
  const Result<sys::Fd> file = sys::open_at_once(path.c_str(), O_RDONLY, status);
  SIMI_TRY(file);
  return sys::read_constants(file->get(), status.st_size, constants);
}

// To a program, /proc/self is another process than to any shell.
Result<> UtilityGateway::use_path(CString path) {
  SIMI_TRY(shell_.gateway.begin_work(Subshell::kBytesInPathLookup));
  return sys::may_lead_through_process(path) ? error(path, "may lead through a process in /proc")
                                             : Result<>();
}

Result<> UtilityGateway::get_status(CString path, sys::FileStatus& status, bool follows_links) {
  SIMI_TRY(use_path(path));
  return sys::get_status(path.c_str(), status, follows_links);
}

Result<> UtilityGateway::read_file(CString path, Buffer& text, size_t most) {
  sys::FileStatus status;
  const bool has_mounts = is_table_of_mounts(path);
  SIMI_TRY(has_mounts ? shell_.gateway.begin_work(Subshell::kBytesInPathLookup) : use_path(path));
  SIMI_TRY(sys::get_status(path.c_str(), status));
  if (sys::is_null_device(status)) return sys::open_at_once(path.c_str(), O_RDONLY, status);
  if (!S_ISREG(status.st_mode) || (status.st_blocks == 0 && !has_mounts && !is_known_to_be_plain(path))) {
    return error(path, "not a plain file");
  }
  if (status.st_size > static_cast<off_t>(most)) return Error{EFBIG};
  SIMI_TRY(shell_.gateway.begin_work(status.st_size));
  const Result<sys::Fd> file = sys::open_at_once(path.c_str(), O_RDONLY, status);
  SIMI_TRY(file);
  files_read_.push_back({status.st_dev, status.st_ino});
  return sys::peek_at_file(file->get(), status, text, most);
}

// Only input that no other process can be reading: two readers would each get a part, and not both the whole.
Result<> UtilityGateway::read_input(Buffer& text, size_t most) {
  SIMI_TRY(shell_.is_under_way());
  if (std::exchange(has_read_input_, true)) return kUnknownForm;
  const Stream input = shell_.deferred.find(0);
  const Channel* const channel = input.input_in_memory();
  const size_t start = text.size();
  sys::FileStatus status;
  if (const auto known = channel ? channel->unread() : sys::text_of_own_pipe(input.fd())) {
    text.append(*known);
    if (!is_last_reader()) shared_input_read_ = known->size();
  } else if (command_.input_is_private && sys::get_status(input.fd(), status) && S_ISREG(status.st_mode) &&
             status.st_blocks > 0) {
    files_read_.push_back({status.st_dev, status.st_ino});
    SIMI_TRY(sys::peek_at_file(input.fd(), status, text, most));
  } else if (!sys::is_null_open_for(input.fd(), O_RDONLY)) {
    return error("its input is shared, or still being written");
  }
  return shell_.gateway.begin_work(text.size() - start);
}

bool UtilityGateway::is_last_reader() const {
  Subshell* const light = shell_.light_subshell;
  return command_.input_is_private ||
         (light && command_.position == Position::kTail && light->is_last_reader());
}

bool UtilityGateway::has_read(const sys::FileStatus& file) const {
  return std::any_of(files_read_.begin(), files_read_.end(), [&](const File& read) {
    return read.device == file.st_dev && read.inode == file.st_ino;
  });
}

bool UtilityGateway::may_have_terminal() const { return shell_.gateway.is_terminal(0).value_or(true); }

Result<std::string> UtilityGateway::read_link(CString path) {
  SIMI_TRY(use_path(path));
  return sys::read_link(path.c_str());
}

Result<std::string> UtilityGateway::real_path(CString path) {
  SIMI_TRY(use_path(path));
  return sys::real_path(path.c_str());
}

Result<std::string> UtilityGateway::system_name(char letter) { return sys::system_name(letter); }

// The mask can be read only by changing it, which a light subshell may not do.
Result<mode_t> UtilityGateway::mode_mask() {
  SIMI_TRY(shell_.take_process());
  const mode_t mask = sys::set_mode_mask(0);
  sys::set_mode_mask(mask);
  return mask;
}

Result<> UtilityGateway::check_new_entry_in(CString directory) {
  return sys::check_new_entry_in(directory.c_str());
}

Result<> UtilityGateway::check_removal(CString directory, CString path, size_t most) {
  return sys::check_removal(directory.c_str(), path.c_str(), most);
}

Result<> UtilityGateway::check_mode_change(CString path) { return sys::check_mode_change(path.c_str()); }

}  // namespace simi
