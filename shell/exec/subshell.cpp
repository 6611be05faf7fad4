#include "shell/exec/subshell.h"

#include <fcntl.h>

#include "shell/base/text.h"
#include "shell/exec/command.h"
#include "shell/exec/recorder.h"
#include "shell/exec/trace.h"
#include "shell/sys/process.h"
#include "shell/sys/readable_text.h"
#include "shell/sys/resources.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

using enum Subshell::Kind;

// About as long as a fork takes. Until a subshell has a process, a signal cannot end it alone, and the rest
// of its pipeline has not started; but it has had no effect, so all that is as if it had begun a moment
// later.
constexpr size_t kStepsBeforeFork = 5000;

// XCU 2.9.3.1: without job control, a background command reads nothing and ignores the keyboard's signals.
Result<> detach_from_keyboard(bool has_input) {
  for (const int signal : {SIGINT, SIGQUIT})
    SIMI_TRY(sys::set_disposition(signal, sys::Disposition::kIgnore));
  if (has_input) return {};
  sys::close(0);
  Result<sys::Fd> nothing = sys::open("/dev/null", O_RDONLY);
  if (!nothing) nothing = sys::make_readable("");  // Nothing may be mounted yet.
  SIMI_TRY(nothing);
  return sys::move_onto(std::move(*nothing), 0);
}

// A new subshell that cannot be set up has nothing to go back to.
void require(const Shell& shell, const Result<>& step) {
  if (step) return;
  const std::string_view why = step.error().message();
  (void)sys::write_all(2, visible(join({shell.source_name, ": cannot set up a subshell: ", why, "\n"})));
  sys::exit_process(kStatusError);
}

// Makes this process a subshell's.
void enter_subshell(Shell& shell, Subshell::Kind kind, uint64_t start_time) {
  shell.in_subshell = true;
  shell.traps.enter_subshell(shell.options.posix || kind == kSubstitution || kind == kProcessSubstitution ||
                             kind == kStage);
  shell.jobs.enter_subshell();
  require(shell, sys::reset_handlers());
  sys::PrivateFd::close_older_than(start_time);
}

}  // namespace

// A job can be stopped, a trap on SIGCHLD counts processes, a limit must end the child alone, and a private
// descriptor must not take the place of a standard one.
const char* obstacle_to_shortcuts(const Shell& shell) {
  return !shell.shortcuts                   ? "SIMI_SHORTCUTS is off"
         : shell.jobs.has_control()         ? "job control is on"
         : shell.traps.action(SIGCHLD)      ? "CHLD is trapped"
         : sys::has_tight_limit()           ? "a ulimit is in effect"
         : !sys::has_standard_descriptors() ? "a standard descriptor is closed"
                                            : nullptr;
}

Result<pid_t> fork_shell(Shell& shell, const Subshell::Plan& plan, uint64_t start_time) {
  if (recorder()) recorder()->note_place();
  const bool is_controlled = plan.job && shell.jobs.has_control();
  if (is_controlled && plan.job->group == 0) shell.jobs.save_modes();
  const sys::SignalBlock until_handlers_are_reset;
  Result<pid_t> pid = sys::fork();
  SIMI_TRY(pid);
  if (recorder()) recorder()->note_child(*pid, {});
  if (is_controlled) shell.jobs.place(*plan.job, *pid, plan.kind != kBackground);
  if (*pid != 0) return pid;

  // A child in the shell's own process group must not stop: nobody could continue it (XCU 2.11).
  if (shell.jobs.has_control() && !is_controlled) {
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) {
      require(shell, sys::set_disposition(signal, sys::Disposition::kIgnore));
    }
  }
  enter_subshell(shell, plan.kind, start_time);
  if (plan.kind == kBackground && !is_controlled) require(shell, detach_from_keyboard(plan.input));
  return 0;
}

struct Subshell::SavedLocation {
  SymbolRef name;
  std::unique_ptr<Location> location;
  std::unique_ptr<SavedLocation> earlier;
};

Subshell::Subshell(Shell& shell, const Plan& plan)
    : shell_(shell),
      plan_(plan),
      saved_(std::make_unique<Shell>(shell)),
      outer_(std::exchange(shell.light_subshell, this)),
      start_time_(sys::PrivateFd::now()),
      steps_left_(outer_ ? outer_->steps_left_ : kStepsBeforeFork),
      depth_(outer_ ? outer_->depth_ + 1 : 0),
      redirections_(shell) {
  if (!outer_) sys::forget_keyboard_signal();
  if (plan.input) redirections_.defer(0, Step::Kind::kInput).channel = plan.input;
  if (plan.output) {
    const bool is_stage = plan.kind == kStage;
    redirections_.defer(1, is_stage ? Step::Kind::kOutput : Step::Kind::kCapture).channel = plan.output;
  }
  shell.command_redirections = nullptr;
  shell.failure = {};
  shell.in_subshell = true;
  shell.random_state = 0;
  shell.status_before_trap.reset();
  if (shell.options.posix) {
    shell.loop_depth = 0;
  } else if (plan.kind == kSubstitution || plan.kind == kProcessSubstitution) {
    // As in ash, -e is off in a substitution, and works there if it is set again.
    shell.options.errexit = false;
    shell.errexit_ignore_depth = 0;
  } else if (plan.kind == kBackground && !plan.input && !plan.output) {
    shell.errexit_ignore_depth = 0;  // As in ash: no condition tests a job that is no pipeline.
  }
}

Subshell::~Subshell() {
  for (; saved_locations_; saved_locations_ = std::move(saved_locations_->earlier)) {
    shell_.commands.set_location(saved_locations_->name, std::move(saved_locations_->location));
  }
  shell_.deferred.drop(redirections_);
  saved_->light_subshell = outer_;
  shell_.restore(*saved_);
  if (outer_) {
    outer_->steps_left_ = steps_left_;
  } else {
    shell_.variables.stop_logging();
    mark(false);
  }
}

void Subshell::mark(bool is_light) const {
  if (shell_.marks_light_subshells) sys::leave_mark(is_light);
}

Result<Process> Subshell::start(Shell& shell, const Plan& plan, const Command& command) {
  SIMI_TRY(shell.is_under_way());
  if (stack_is_low()) return error("subshell", kTooDeep);
  if (shell.traces_utilities) trace_if_utilities_are_off(shell);
  // All steps must be those of light subshells.
  SIMI_TRY(shell.light_subshell || shell.deferred.empty() ? shell.is_under_way() : shell.take_process());
  const bool starts_light = plan.kind < kBackground &&
                            (shell.light_subshell || (!plan.shares_process && !obstacle_to_shortcuts(shell)));
  Subshell subshell(shell, plan);
  if (starts_light) subshell.mark(true);
  // Undoing variables changes the rest of the state, so this must end first.
  const Variables::Transaction transaction(shell.variables);
  const Parameters::Scope parameters(shell.parameters, shell.parameters.all());
  const int status = starts_light || shell.take_process() ? subshell.run(command) : 0;
  if (subshell.is_handed_over_) (void)shell.settle(Abandonment::kHandedOver);
  SIMI_TRY(shell.is_under_way());
  SIMI_TRY(subshell.failure_);
  return Process{subshell.pid_, subshell.pid_ == 0 ? RunState::kDone : RunState::kRunning,
                 static_cast<uint8_t>(status)};
}

int Subshell::run(const Command& command) {
  // The redirections of `( )`, and of a compound command in the background, last through the EXIT trap, and
  // what they replace is let go.
  const bool is_group = command.kind == CommandKind::kSubshell;
  Outcome outcome;
  if (is_group ? plan_.kind != kSubstitution
               : plan_.kind == kBackground && command.kind != CommandKind::kSimple) {
    const Arena::Scope scope(shell_.scratch);
    if (command.redirections) outcome = redirections_.apply(command.redirections);
    if (outcome.status == 0 && !outcome.jumps()) {
      outcome = is_group ? run_command(shell_, *command.as<Group>().body, Position::kTail)
                         : run_already_redirected(shell_, command, Position::kTail);
    }
  } else {
    outcome = run_command(shell_, command, Position::kTail);
  }
  if (has_process_) shell_.end(outcome);
  return outcome.status;
}

Subshell& Subshell::outermost() {
  Subshell* subshell = this;
  while (subshell->outer_) subshell = subshell->outer_;
  return *subshell;
}

// The outer subshells go first, and an inner one only if that is not enough.
[[gnu::noinline]] Result<> Subshell::overspend(size_t steps) {
  SIMI_TRY(shell_.is_under_way());
  if (steps >= kStepsBeforeFork && !is_nested_deeply()) return shell_.take_process();
  steps_left_ = kStepsBeforeFork;
  return outermost().become_process();
}

bool Subshell::is_nested_deeply() const {
  constexpr uint32_t kDeep = 100;
  return depth_ > kDeep;
}

bool Subshell::is_last_reader() {
  const Channel* const input = owner_of_process().plan_.input;
  return input && input == shell_.deferred.find(0).input_in_memory();
}

void Subshell::restore_later(Symbol* name, std::unique_ptr<Location> location) {
  saved_locations_.reset(
      new SavedLocation{SymbolRef(name), std::move(location), std::move(saved_locations_)});
}

Error Subshell::hand_over(const Result<pid_t>& process) {
  Subshell& owner = owner_of_process();
  owner.is_handed_over_ = true;
  owner.pid_ = process.value_or(0);
  owner.failure_ = process.error();
  shell_.abandon(Abandonment::kHandedOver);
  return shell_.is_under_way().error();
}

[[gnu::noinline]] Result<> Subshell::become_process() {
  const Result<> opened = shell_.deferred.open(*this);
  if (plan_.shares_process) {
    mark(false);
    require(shell_, opened);
    enter_subshell(shell_, plan_.kind, start_time_);
  } else {
    const Result<pid_t> pid = opened ? fork_shell(shell_, plan_, start_time_) : opened.error();
    if (!pid || *pid != 0) return hand_over(pid);
    // It came while the subshell was light, and went to the whole process group.
    if (const int signal = sys::keyboard_signal()) (void)sys::send_signal(sys::process_id(), signal);
    sys::forget_keyboard_signal();
    if (plan_.output) plan_.output->pipe.reset();
  }
  has_process_ = true;
  redirections_.make_permanent();
  while (const std::unique_ptr<Step> step = shell_.deferred.take_oldest(this)) {
    require(shell_, step->owner->carry_out(*step));
  }
  Subshell** link = &shell_.light_subshell;
  while (*link != this) link = &(*link)->outer_;
  *link = nullptr;
  if (shell_.light_subshell) {
    mark(true);
  } else {
    shell_.variables.stop_logging();
  }
  return {};
}

// The subshell whose process this one would have, as far as it is light.
Subshell& Subshell::owner_of_process() {
  Subshell* owner = this;
  while (owner->plan_.shares_process && owner->outer_) owner = owner->outer_;
  return *owner;
}

[[gnu::noinline]] Result<> Subshell::prepare_to_spawn(List<sys::DescriptorChange>& changes) {
  SIMI_TRY(shell_.is_under_way());
  const Subshell& owner = owner_of_process();
  if (owner.plan_.shares_process || sys::keyboard_signal() != 0) return shell_.take_process();
  while (owner.outer_) SIMI_TRY(outermost().become_process());
  const Result<> planned = shell_.deferred.plan_for_program(changes);
  return planned ? planned : hand_over(planned.error());
}

}  // namespace simi
