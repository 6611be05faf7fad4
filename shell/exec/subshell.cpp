#include "shell/exec/subshell.h"

#include <fcntl.h>

#include "shell/base/stack.h"
#include "shell/exec/command.h"
#include "shell/sys/process.h"

namespace simi {
namespace {

// After this many rounds and calls a subshell gets a process, which can be killed, and by then is a small
// part of its cost. It is sooner if the rest of a pipeline is waiting, or the shell traps a signal that
// should end it.
constexpr int kStepsBeforeFork = 100000;
constexpr int kStepsBeforeEarlyFork = 2000;

// XCU 2.9.3.1: without job control, a background command reads nothing and ignores the keyboard's signals.
Result<> detach_from_keyboard(bool has_input) {
  for (const int signal : {SIGINT, SIGQUIT}) sys::set_disposition(signal, sys::Disposition::kIgnore);
  if (has_input) return {};
  sys::close(0);
  Result<sys::Fd> nothing = sys::open("/dev/null", O_RDONLY);
  if (!nothing) nothing = sys::make_readable("");  // Nothing may be mounted yet.
  SIMI_TRY(nothing);
  return sys::move_onto(std::move(*nothing), 0);
}

}  // namespace

Result<pid_t> fork_shell(Shell& shell, Subshell::Kind kind, Job* job, bool has_input, uint64_t start_time) {
  using enum Subshell::Kind;
  const sys::SignalBlock until_handlers_are_reset;
  const Result<pid_t> pid = sys::fork();
  SIMI_TRY(pid);
  const bool is_controlled = job && shell.jobs.has_control();
  if (is_controlled) shell.jobs.place(*job, *pid, kind != kBackground);
  if (*pid != 0) return pid;

  // A child in the shell's own process group must not stop: nobody could continue it (XCU 2.11).
  if (shell.jobs.has_control() && !is_controlled) {
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU})
      sys::set_disposition(signal, sys::Disposition::kIgnore);
  }
  shell.in_subshell = true;
  shell.light_subshell = nullptr;
  shell.variables.stop_logging();
  shell.traps.enter_subshell(shell.options.posix || kind == kSubstitution || kind == kStage);
  shell.jobs.enter_subshell();
  sys::reset_handlers();
  sys::PrivateFd::close_older_than(start_time);
  if (kind == kBackground && !is_controlled) {
    if (const Result<> detached = detach_from_keyboard(has_input); !detached) {
      shell.exit(shell.fail(detached.error()).status);
    }
  }
  return 0;
}

Subshell::Subshell(Shell& shell, const Plan& plan)
    : shell_(shell),
      plan_(plan),
      registers_(shell),
      outer_(std::exchange(shell.light_subshell, this)),
      output_start_(std::exchange(shell.output.start, shell.output.text.size())),
      output_fd_(std::exchange(shell.output.fd, plan.output ? Output::kCaptured : 1)),
      start_time_(sys::PrivateFd::now()),
      steps_left_(plan.kind == Kind::kStage || sys::catches_any_signal() ? kStepsBeforeEarlyFork
                                                                         : kStepsBeforeFork) {
  shell.in_subshell = true;
  shell.random_state = 0;
  shell.status_before_trap.reset();
  if (shell.options.posix) {
    shell.loop_depth = 0;
  } else if (plan.kind == Kind::kSubstitution || plan.kind == Kind::kProcessSubstitution) {
    // As in ash, -e is off in a substitution, and works there if it is set again.
    shell.options.errexit = false;
    shell.errexit_ignore_depth = 0;
  }
}

Subshell::~Subshell() {
  static_cast<Registers&>(shell_) = registers_;
  shell_.light_subshell = outer_;
  shell_.output.start = output_start_;
  shell_.output.fd = output_fd_;
}

Result<Process> Subshell::start(Shell& shell, const Plan& plan, const Command& command) {
  if (stack_is_low()) return error("subshell", kTooDeep);
  // Only a substitution, which has a pipe of its own, can be nested in a subshell whose output is captured.
  if (const Subshell* outer = shell.light_subshell;
      outer && (!outer->may_wait() || (outer->lacks(1) && !plan.output))) {
    SIMI_TRY(shell.require_process());
  }
  Subshell subshell(shell, plan);
  // Undoing variables changes registers, so this must end first.
  const Variables::Transaction transaction(shell.variables);
  const Parameters::Scope parameters(shell.parameters, shell.parameters.all());
  const bool could_tell = shell.jobs.has_control() || shell.has_fatal_limit || shell.traps.action(SIGCHLD);
  const bool starts_light = shell.shortcuts && !could_tell && plan.kind < Kind::kBackground;
  const int status = starts_light || subshell.fork() ? subshell.run(command) : 0;
  SIMI_TRY(subshell.started_);
  return Process{subshell.pid_, subshell.pid_ == 0 ? RunState::kDone : RunState::kRunning,
                 static_cast<uint8_t>(status)};
}

int Subshell::run(const Command& command) {
  // The redirections of `( )`, and of a compound command in the background, last through the EXIT trap.
  Redirections redirections;
  Outcome outcome;
  const bool is_group = command.kind == CommandKind::kSubshell
                            ? plan_.kind != Kind::kSubstitution
                            : command.kind == CommandKind::kBraceGroup && plan_.kind == Kind::kBackground;
  if (is_group) {
    if (is_child_) redirections.make_permanent();
    if (command.redirections) outcome = redirections.apply(shell_, command.redirections);
    if (outcome.status == 0 && !outcome.jumps()) {
      outcome = run_command(shell_, *command.as<Group>().body, Position::kTail);
    }
  } else {
    outcome = run_command(shell_, command, Position::kTail);
  }
  if (is_child_) shell_.exit(outcome.status);
  return outcome.status;
}

// The writing end of the subshell's output, if it has one and it is not in place yet.
Result<sys::Fd> Subshell::make_output() {
  if (!lacks(1)) return sys::Fd();
  Result<sys::Pipe> pipe = sys::make_pipe(true);
  SIMI_TRY(pipe);
  plan_.output->adopt(std::move(pipe->reader));
  return std::move(pipe->writer);
}

Error Subshell::hand_over(Result<pid_t> process) {
  shell_.output.text.set_size(shell_.output.start);
  if (process) {
    pid_ = *process;
  } else {
    started_ = process.error();
  }
  return {Error::kHandedOver};
}

[[gnu::noinline]] Result<> Subshell::connect() {
  if (!shell_.output.pending().empty()) return fork();
  const Result<> connected = take_descriptors();
  return connected ? connected : hand_over(connected.error());
}

Result<> Subshell::take_descriptors() {
  const Result<sys::Fd> writer = make_output();
  SIMI_TRY(writer);
  if (*writer) SIMI_TRY(connections_.duplicate((*writer).get(), 1));
  if (lacks(0)) SIMI_TRY(connections_.duplicate(plan_.input->get(), 0));
  is_connected_ = true;
  shell_.output.fd = 1;
  return {};
}

[[gnu::noinline]] Result<> Subshell::fork() {
  Result<sys::Fd> writer = make_output();
  if (!writer) return hand_over(writer.error());
  const sys::Fd input(lacks(0) ? plan_.input->release() : -1);
  const Result<pid_t> pid = fork_shell(shell_, plan_.kind, plan_.job, plan_.input, start_time_);
  if (!pid || *pid != 0) return hand_over(pid);
  is_child_ = true;
  connections_.make_permanent();
  if (plan_.output) plan_.output->reset();
  if (input) SIMI_TRY(sys::duplicate_onto(input.get(), 0));
  if (*writer) SIMI_TRY(sys::duplicate_onto(writer->get(), 1));
  shell_.output.fd = 1;
  shell_.output.flush();
  return {};
}

}  // namespace simi
