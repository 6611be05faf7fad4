#include "shell/exec/external_command.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/command_search.h"
#include "shell/exec/function_call.h"
#include "shell/exec/pipeline.h"
#include "shell/exec/subshell.h"
#include "shell/sys/process.h"

namespace simi {
namespace {

bool is_missing(Error failure) {
  return failure.code == ENOENT || failure.code == ENOTDIR || failure.code == ELOOP ||
         failure.code == ENAMETOOLONG;
}

std::string first_line_of(const std::string& path) {
  Buffer start;
  if (const Result<sys::Fd> file = sys::open(path.c_str(), O_RDONLY | O_NONBLOCK)) {
    (void)sys::read_some((*file).get(), start, 256);
  }
  std::string_view text = start.view();
  return std::string(take_until(text, '\n'));
}

// `path` is empty if the search failed.
int report_failure(Shell& shell, std::string_view name, const std::string& path, Error failure) {
  std::string why(is_missing(failure) ? "not found" : failure.message());
  if (const std::string line = failure.code == ENOENT ? first_line_of(path) : ""; line.starts_with("#!")) {
    why += line.ends_with('\r') ? " (its #! line ends in a carriage return: the file has CRLF line endings)"
                                : join({" (its interpreter is missing: ", line, ")"});
  }
  shell.report({abbreviated(name), ": ", why});
  return is_missing(failure) ? kStatusNotFound : kStatusNotExecutable;
}

// Finds the utility and spawns it or, with `replaces`, becomes it. A remembered location may have gone.
Result<pid_t> launch(Shell& shell, const Utility& utility, bool replaces, std::string& path) {
  auto* const arguments = shell.scratch.allocate_array<const char*>(utility.arguments.size() + 1);
  for (size_t i = 0; i < utility.arguments.size(); ++i) arguments[i] = utility.arguments[i].data();
  arguments[utility.arguments.size()] = nullptr;
  const char* const* const environment = shell.variables.environment();

  Result<std::string> found = locate_utility(shell, utility.name, utility.uses_default_path);
  for (;;) {
    SIMI_TRY(found);
    path = std::move(*found);
    const Result<pid_t> pid = replaces ? sys::exec(path.c_str(), arguments, environment)
                                       : sys::spawn(path.c_str(), arguments, environment);
    if (pid || !(is_missing(pid.error()) || pid.error().code == EACCES)) return pid;
    shell.commands.remember_location(SymbolRef(shell.commands.names(), utility.name), "", 0);
    found = locate_utility(shell, utility.name, utility.uses_default_path);
    if (found && *found == path) return pid;
  }
}

// A file that the kernel cannot run is a script, unless it is plainly not text. It is run by this process,
// since there may be no /proc through which to find the shell's own file.
int run_as_script(Shell& shell, const Utility& utility, const std::string& path) {
  if (contains(first_line_of(path), '\0')) return report_failure(shell, utility.name, path, Error{ENOEXEC});
  Fields arguments(shell.scratch);
  for (const std::string_view word : {shell.name, std::string_view("--"), std::string_view(path)}) {
    arguments.push(word);
  }
  for (const std::string_view argument : utility.arguments.subspan(1)) arguments.push(argument);
  sys::reset_handlers();
  sys::forget_entry_state();
  sys::PrivateFd::close_older_than(sys::PrivateFd::now());
  shell.program.restart(arguments.all(), shell.variables.environment());
  return kStatusNotExecutable;
}

// ash's hook for commands that are not found.
const CommandEntry* not_found_handler(Shell& shell, const Utility& utility) {
  const CommandEntry* handler = shell.commands.find("command_not_found_handle");
  if (!handler || !handler->function || contains(utility.name, '/')) return nullptr;
  const Result<std::string> found = locate_utility(shell, utility.name, utility.uses_default_path);
  return !found && is_missing(found.error()) ? handler : nullptr;
}

// Returns 0 if the utility could not be run, with `status` saying why.
Result<pid_t> start(Shell& shell, const Utility& utility, Job& job, int& status) {
  if (!shell.jobs.has_control()) {
    std::string path;
    const Result<pid_t> pid = launch(shell, utility, false, path);
    if (pid || pid.error().code < 0) return pid;
    if (pid.error().code != ENOEXEC) {
      status = report_failure(shell, utility.name, path, pid.error());
      return 0;
    }
  } else {
    (void)locate_utility(shell, utility.name,
                         utility.uses_default_path);  // So that this process remembers it.
  }
  const Result<pid_t> pid =
      fork_shell(shell, Subshell::Kind::kParentheses, &job, false, sys::PrivateFd::now());
  if (pid && *pid == 0) shell.exit(replace_process(shell, utility));
  return pid;
}

}  // namespace

int replace_process(Shell& shell, const Utility& utility) {
  std::string path;
  const Error failure = launch(shell, utility, true, path).error();
  return failure.code == ENOEXEC ? run_as_script(shell, utility, path)
                                 : report_failure(shell, utility.name, path, failure);
}

[[gnu::noinline]] Outcome run_external(Shell& shell, const Utility& utility, const Command& command,
                                       Position position) {
  if (const CommandEntry* handler = not_found_handler(shell, utility)) {
    if (const Result<> forked = shell.require_process(); !forked) return shell.fail(forked.error());
    const std::string_view arguments[] = {"command_not_found_handle", utility.name};
    const Outcome outcome =
        call_function(shell, *handler, arguments, shell.variables.local_count(), Position::kInner);
    return outcome.jumps() ? outcome : kStatusNotFound;
  }
  if (may_end_process(shell, position)) return replace_process(shell, utility);

  Job job = make_job(shell, command);
  int status = 0;
  const Result<pid_t> pid = start(shell, utility, job, status);
  if (pid && *pid == 0) return status;
  if (shell.light_subshell) return shell.fail(shell.light_subshell->hand_over(pid));
  if (!pid) return shell.fail(pid.error());
  job.processes.push_back({*pid, RunState::kRunning});
  return shell.jobs.wait_in_foreground(job);
}

}  // namespace simi
