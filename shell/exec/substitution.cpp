// Command substitution (XCU 2.6.3) and ash's process substitution.
#include "shell/exec/recorder.h"
#include "shell/exec/shell.h"
#include "shell/exec/subshell.h"

namespace simi {
namespace {

[[gnu::noinline]] Result<> collect(Shell& shell, const Process& process, Channel& channel) {
  Job job;
  job.processes.push_back(process);
  if (recorder()) recorder()->note_wait("child");
  const Result<> read = sys::read_to_end(channel.pipe.get(), channel.text);
  channel.pipe.reset();
  const Result<int> status = shell.jobs.wait_in_foreground(job);
  SIMI_TRY(status);
  shell.substitution_status = *status;
  return read ? read : error("command substitution", read.error());
}

// As in ash, clear of the numbers that scripts use, if the limit on descriptors allows.
Result<sys::Fd> share(int fd) {
  Result<sys::Fd> shared = sys::Fd();
  for (const int lowest : {64, 10, 3}) {
    if ((shared = sys::duplicate_above(fd, lowest, false))) break;
  }
  return shared;
}

}  // namespace

Result<> Gateway::substitute_command(const Command* command, Buffer& output) {
  shell_.substitution_status = 0;
  if (!command) return {};
  Channel channel;
  const Result<Process> process =
      Subshell::start(shell_, {Subshell::Kind::kSubstitution, nullptr, nullptr, &channel}, *command);
  SIMI_TRY(process);
  shell_.substitution_status = (*process).status;
  if ((*process).pid != 0) SIMI_TRY(collect(shell_, *process, channel));
  output.swap(channel.text);
  return {};
}

Result<int> Gateway::substitute_process(const Command* command, bool reads_output) {
  SIMI_TRY(shell_.take_process());
  watch_children(shell_);
  Channel ours;
  Channel input;
  if (!reads_output || !command) {
    Result<sys::Pipe> pipe = sys::make_pipe(true);
    SIMI_TRY(pipe);
    ours.pipe.adopt(std::move(reads_output ? pipe->reader : pipe->writer));
    if (!reads_output) input.pipe.adopt(std::move(pipe->reader));
  }
  const Subshell::Plan plan{Subshell::Kind::kProcessSubstitution, nullptr, reads_output ? nullptr : &input,
                            reads_output ? &ours : nullptr};
  if (command) SIMI_TRY(Subshell::start(shell_, plan, *command));
  Result<sys::Fd> shared = share(ours.pipe.get());
  if (!shared) return error("process substitution", shared.error());
  shell_.substitution_fds.push_back(shared->release());
  return shell_.substitution_fds.back();
}

}  // namespace simi
