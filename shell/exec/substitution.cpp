// Command substitution (XCU 2.6.3) and ash's process substitution.
#include "shell/exec/shell.h"
#include "shell/exec/subshell.h"

namespace simi {
namespace {

constexpr int kLowestSubstitutionFd = 64;  // As in ash: clear of the numbers that scripts use.

[[gnu::noinline]] Result<> collect(Shell& shell, const Process& process, sys::PrivateFd& reader) {
  Job job;
  job.processes.push_back(process);
  const Result<> read = sys::read_to_end(reader.get(), shell.output.text);
  reader.reset();
  shell.substitution_status = shell.jobs.wait_in_foreground(job);
  return read ? read : error("command substitution", read.error());
}

}  // namespace

Result<std::string_view> Shell::substitute_command(const Command* command) {
  substitution_status = 0;
  if (!command) return std::string_view();
  // An enclosing subshell may fork now, and then writes out what it had captured.
  if (light_subshell && !light_subshell->may_wait()) SIMI_TRY(require_process());
  const size_t start = output.text.size();
  sys::PrivateFd reader;
  const Result<Process> process =
      Subshell::start(*this, {Subshell::Kind::kSubstitution, nullptr, nullptr, &reader}, *command);
  SIMI_TRY(process);
  substitution_status = (*process).status;
  const Result<> read = reader.get() >= 0 ? collect(*this, *process, reader) : Result<>();
  const std::string_view text = output.text.view(start);
  output.text.set_size(start);
  SIMI_TRY(read);
  return text;
}

Result<int> Shell::substitute_process(const Command* command, bool reads_output) {
  SIMI_TRY(require_process());
  watch_children(*this);
  sys::PrivateFd ours;
  sys::PrivateFd input;
  if (!reads_output || !command) {
    Result<sys::Pipe> pipe = sys::make_pipe(true);
    SIMI_TRY(pipe);
    ours.adopt(std::move(reads_output ? pipe->reader : pipe->writer));
    if (!reads_output) input.adopt(std::move(pipe->reader));
  }
  const Subshell::Plan plan{Subshell::Kind::kProcessSubstitution, nullptr, reads_output ? nullptr : &input,
                            reads_output ? &ours : nullptr};
  if (command) SIMI_TRY(Subshell::start(*this, plan, *command));
  Result<sys::Fd> shared = sys::duplicate_above(ours.get(), kLowestSubstitutionFd, false);
  if (!shared) return error("process substitution", shared.error());
  substitution_fds.push_back(shared->release());
  return substitution_fds.back();
}

}  // namespace simi
