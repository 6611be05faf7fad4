#include "shell/exec/utility_gateway.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/own_process.h"
#include "shell/exec/subshell.h"
#include "shell/sys/file_work.h"
#include "shell/sys/peeking.h"
#include "shell/sys/process_paths.h"
#include "shell/sys/record_reader.h"
#include "shell/sys/user.h"

namespace simi {
namespace {

constexpr Error kUnfit{ENOTSUP};

// A link may lead to the same name in the other directory, to a variant such as cat.coreutils, or to a
// program that holds all the utilities.
bool leads_to_known_program(CString path) {
  const std::string real = sys::real_path(path.c_str()).value_or("");
  const size_t name = real.rfind('/') + 1;
  const std::string_view directory = slice(real, 0, name);
  std::string_view rest = drop(real, name);
  const std::string_view stem = take_until(rest, '.');
  return (directory == "/bin/" || directory == "/usr/bin/") &&
         (stem == path.from(path.rfind('/') + 1) || stem == "busybox" || stem == "coreutils");
}

bool is_compiled(CString path) {
  Buffer start;
  const Result<sys::Fd> file = sys::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  return file && sys::read_some((*file).get(), start, 4) && start.view() == "\177ELF";
}

}  // namespace

const char* const* UtilityGateway::environment() { return shell_.variables.environment(); }

bool UtilityGateway::is_plain_program(CString path, std::string& last_seen) {
  sys::FileStatus status;
  if (!sys::get_status(path.c_str(), status)) return false;
  const int64_t facts[] = {static_cast<int64_t>(status.st_dev),
                           static_cast<int64_t>(status.st_ino),
                           status.st_size,
                           status.st_mode,
                           status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec};
  const std::string_view identity(reinterpret_cast<const char*>(facts), sizeof facts);
  if (last_seen == identity) return true;
  sys::FileStatus preloads;
  if (!S_ISREG(status.st_mode) || (status.st_mode & (S_ISUID | S_ISGID)) ||
      !sys::may_access(path.c_str(), sys::Access::kExecute).value_or(false) ||
      !leads_to_known_program(path) || !is_compiled(path) ||
      sys::get_status("/etc/ld.so.preload", preloads)) {
    return false;
  }
  last_seen = identity;
  return true;
}

// To a program, /proc/self is another process than to any shell.
Result<> UtilityGateway::use_path(CString path) {
  SIMI_TRY(shell.begin_work(Subshell::kBytesInPathLookup));
  return sys::may_lead_through_process(path) ? kUnfit : Result<>();
}

Result<> UtilityGateway::peek_at_file(CString path, Buffer& text, sys::FileStatus& status, size_t most,
                                      bool is_final) {
  SIMI_TRY(use_path(path));
  // Opening a FIFO or a device is an effect.
  SIMI_TRY(sys::get_status(path.c_str(), status));
  if (sys::is_null_device(status))
    return sys::may_access(path.c_str(), sys::Access::kRead).value_or(false) ? Result<>() : kUnfit;
  if (!S_ISREG(status.st_mode) || status.st_size > static_cast<off_t>(most)) return kUnfit;
  SIMI_TRY(shell.begin_work(status.st_blocks > 0 ? status.st_size : 0));
  const Result<sys::Fd> file = sys::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
  SIMI_TRY(file);
  const sys::Contents contents = sys::contents_of((*file).get(), status);
  if (contents == sys::Contents::kUnknown || (contents == sys::Contents::kOnce && !is_final)) return kUnfit;
  return sys::peek_at_file((*file).get(), status, text, most);
}

Result<> UtilityGateway::peek_at_input(Buffer& text, sys::FileStatus& status, size_t most) {
  SIMI_TRY(shell_.is_under_way());
  if (const Subshell* light = shell_.light_subshell; light && light->lacks(0)) {
    const Channel* const input = light->input_in_memory();
    if (!input) return kUnfit;
    status = {};
    text.append(input->unread());
    return shell.begin_work(input->unread().size());
  }
  SIMI_TRY(sys::get_status(0, status));
  // The read tells whether it is open for that.
  if (sys::is_null_device(status)) return sys::read_some(0, text, 1).error();
  if (S_ISFIFO(status.st_mode)) {
    SIMI_TRY(sys::peek_at_pipe(0, text, most));
  } else if (S_ISREG(status.st_mode) && status.st_blocks > 0) {
    SIMI_TRY(sys::peek_at_file(0, status, text, most));
  } else {
    return kUnfit;
  }
  // Taking input that others share is an effect.
  const bool is_shared = !input_is_private || (S_ISFIFO(status.st_mode) && !sys::is_own_pipe(0));
  return is_shared ? shell_.take_process() : shell.begin_work(text.size());
}

Result<> UtilityGateway::skip_input(size_t size) {
  SIMI_TRY(shell_.is_under_way());
  if (Channel* const input = shell_.light_subshell ? shell_.light_subshell->input_in_memory() : nullptr) {
    input->taken += size;
    return {};
  }
  sys::FileStatus status;
  SIMI_TRY(sys::get_status(0, status));
  return sys::skip_input(0, status, size);
}

bool UtilityGateway::is_last_reader() const {
  Subshell* const light = shell_.light_subshell;
  return light && position_ == Position::kTail && light->input_in_memory() && light->is_last_reader();
}

// Whether this process has nothing left to do but be the utility.
bool UtilityGateway::is_the_program() const {
  return !shell_.light_subshell && may_end_process(shell_, position_);
}

Result<> UtilityGateway::prepare_output(size_t size, sys::FileStatus& status) {
  SIMI_TRY(shell.begin_work(size));
  status = {};
  if (Subshell* const light = shell_.light_subshell; light && light->lacks(1)) {
    if (light->can_capture(size, false)) return {};
    if (position_ != Position::kTail) return kUnfit;
    SIMI_TRY(shell_.take_process());
  }
  SIMI_TRY(sys::get_status(1, status));
  if (sys::is_null_device(status)) return {};
  if (S_ISREG(status.st_mode)) {
    const Result<sys::Limit> limit = sys::get_limit(RLIMIT_FSIZE);
    if (!limit || (*limit).rlim_cur != RLIM_INFINITY) return kUnfit;
    // Programs differ in what they say to a write that fails halfway.
    if (size > sys::kPipeCapacity && !sys::has_room_for(1, size)) return kUnfit;
  } else if (!S_ISFIFO(status.st_mode) ||
             (!is_the_program() && (size > sys::kPipeCapacity || !sys::takes_output_now(1)))) {
    return kUnfit;
  }
  // A light subshell may have an effect as its very last step, since no signal can then come too late.
  Subshell* const light = shell_.light_subshell;
  return light && size > 0 && !(position_ == Position::kTail && light->is_alone()) ? shell_.take_process()
                                                                                   : Result<>();
}

Result<> UtilityGateway::write(std::string_view& text, const sys::FileStatus& status) {
  SIMI_TRY(shell_.is_under_way());
  if (shell_.light_subshell && shell_.light_subshell->capture(text)) text = {};
  const bool needs_guard = S_ISFIFO(status.st_mode) && !is_the_program();
  while (!text.empty())
    SIMI_TRY(needs_guard ? sys::write_some_without_signal(1, text) : sys::write_some(1, text));
  return {};
}

Result<bool> UtilityGateway::is_directory(CString path) {
  SIMI_TRY(use_path(path));
  return sys::is_directory(path.c_str());
}

Result<std::string> UtilityGateway::read_link(CString path) {
  SIMI_TRY(use_path(path));
  return sys::read_link(path.c_str());
}

Result<std::string> UtilityGateway::real_path(CString path) {
  SIMI_TRY(use_path(path));
  return sys::real_path(path.c_str());
}

Result<std::string> UtilityGateway::system_name(char letter) { return sys::system_name(letter); }

Result<mode_t> UtilityGateway::mode_mask() {
  const Result<OwnProcess*> process = shell.process();
  SIMI_TRY(process);
  const mode_t mask = (*process)->set_mode_mask(0);
  (*process)->set_mode_mask(mask);
  return mask;
}

Result<> UtilityGateway::change_path(CString path) {
  SIMI_TRY(use_path(path));
  return shell_.take_process();
}

Result<> UtilityGateway::remove_file(CString path) {
  SIMI_TRY(change_path(path));
  return sys::remove_file(path.c_str());
}

Result<> UtilityGateway::remove_tree(CString path) {
  constexpr size_t kMostEntries = 32;  // This bounds the depth too.
  SIMI_TRY(change_path(path));
  return sys::remove_tree(path.c_str(), kMostEntries);
}

Result<> UtilityGateway::rename(CString from, CString to) {
  SIMI_TRY(use_path(from));
  SIMI_TRY(change_path(to));
  return sys::rename_file(from.c_str(), to.c_str());
}

Result<> UtilityGateway::make_directory(CString path) {
  SIMI_TRY(change_path(path));
  return sys::make_directory(path.c_str());
}

Result<> UtilityGateway::remove_directory(CString path) {
  SIMI_TRY(change_path(path));
  return sys::remove_directory(path.c_str());
}

Result<> UtilityGateway::make_file(CString path) {
  SIMI_TRY(change_path(path));
  return sys::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL).error();
}

Result<> UtilityGateway::make_link(CString text, CString path) {
  SIMI_TRY(change_path(path));
  return sys::make_link(text.c_str(), path.c_str());
}

Result<> UtilityGateway::change_mode(CString path, mode_t mode) {
  SIMI_TRY(change_path(path));
  return sys::change_mode(path.c_str(), mode);
}

}  // namespace simi
