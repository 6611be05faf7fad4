#include "shell/sys/readable_text.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "shell/base/text.h"
#include "shell/sys/call.h"
#include "shell/sys/private_fd.h"
#include "shell/sys/process.h"
#include "shell/sys/resources.h"
#include "shell/sys/signals.h"

namespace simi::sys {
namespace {

// None if it cannot be had, for whatever reason.
Fd file_in_memory(std::string_view text) {
  // Writing past the limit would raise SIGXFSZ.
  const Result<Limit> limit = get_limit(RLIMIT_FSIZE);
  if (!limit || (*limit).rlim_cur < text.size()) return {};
  Fd file(static_cast<int>(::syscall(SYS_memfd_create, "here-document", 0)));
  return file && write_all(file.get(), text) && ::lseek(file.get(), 0, SEEK_SET) == 0 ? std::move(file)
                                                                                      : Fd();
}

// The writer may wait for long, and meanwhile must not hold open what the script's commands write to.
[[noreturn]] void be_writer(Pipe& pipe, std::string_view text) {
  constexpr int kUsualDescriptors = 10;
  pipe.reader.reset();
  PrivateFd::close_older_than(PrivateFd::now());
  for (int fd = 0; fd < kUsualDescriptors; ++fd) {
    if (fd != 2 && fd != pipe.writer.get()) close(fd);
  }
  Result<> written = reset_handlers();
  if (written) written = write_all(pipe.writer.get(), text);
  if (!written && written.error().code() != EPIPE) {
    (void)write_all(2, join({"simi: a here-document is cut short: ", written.error().message(), "\n"}));
  }
  exit_process(0);
}

}  // namespace

Result<Fd> make_readable(std::string_view text) {
  const bool fits = text.size() <= kPipeCapacity;
  if (!fits) {
    if (Fd file = file_in_memory(text)) return file;
  }
  Result<Pipe> pipe = make_pipe(false);
  SIMI_TRY(pipe);
  if (fits) {
    SIMI_TRY(write_all(pipe->writer.get(), text));
  } else {
    const Result<pid_t> writer = fork();
    SIMI_TRY(writer);
    if (*writer == 0) be_writer(*pipe, text);
  }
  return std::move(pipe->reader);
}

}  // namespace simi::sys
