#include "shell/exec/external_command.h"

#include <fcntl.h>

#include <cerrno>

#include "shell/base/text.h"
#include "shell/exec/command_search.h"
#include "shell/exec/function_call.h"
#include "shell/exec/pipeline.h"
#include "shell/exec/recorder.h"
#include "shell/exec/subshell.h"
#include "shell/sys/process.h"

namespace simi {
namespace {

bool is_missing(const Error& failure) { return sys::means_no_file(failure) && failure.code() != EACCES; }

std::string first_line_of(const std::string& path) {
  Buffer start;
  if (const Result<sys::Fd> file = sys::open(path.c_str(), O_RDONLY | O_NONBLOCK)) {
    (void)sys::read_some((*file).get(), start, 256);
  }
  std::string_view text = start.view();
  return std::string(take_until(text, '\n'));
}

// `path` is empty if the search failed.
int report_failure(Shell& shell, std::string_view name, const std::string& path, const Error& failure) {
  std::string why(is_missing(failure) ? "not found" : failure.message());
  if (const std::string line = failure.code() == ENOENT ? first_line_of(path) : ""; line.starts_with("#!")) {
    why += line.ends_with('\r') ? " (its #! line ends in a carriage return: the file has CRLF line endings)"
                                : join({" (its interpreter is missing: ", line, ")"});
  }
  shell.report({abbreviated(name), ": ", why});
  return is_missing(failure) ? kStatusNotFound : kStatusNotExecutable;
}

// As execve takes them.
const char* const* pointers_to(Shell& shell, Arguments words) {
  auto* const pointers = shell.scratch.allocate_array<const char*>(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].c_str();
  pointers[words.size()] = nullptr;
  return pointers;
}

// A name that is no program's may be a secret, which a script has run by mistake.
void record_attempt(const std::string& path, bool replaces) {
  sys::FileStatus status;
  if (replaces && sys::get_status(path.c_str(), status) && S_ISREG(status.st_mode) &&
      (status.st_mode & 0111)) {
    recorder()->note_exec(path);
  } else {
    recorder()->note_place();
  }
}

// Finds the utility and spawns it or, with `replaces`, becomes it. `path` is the last file that was tried.
Result<pid_t> launch(Shell& shell, const Utility& utility, bool replaces, std::string& path,
                     std::span<const sys::DescriptorChange> changes = {}) {
  const char* const* const arguments = pointers_to(shell, utility.arguments);
  const char* const* const environment = shell.variables.environment();

  Result<std::string> found = locate_utility(shell, utility.name, utility.uses_default_path);
  SIMI_TRY(found);
  const std::string first = *found;
  // A remembered file may have gone, and another may lack its interpreter. Then the search goes on.
  for (PathSearch others = search_for_utility(shell, utility.name, utility.uses_default_path);;) {
    path = std::move(*found);
    if (recorder()) record_attempt(path, replaces);
    Result<pid_t> pid = replaces ? sys::exec(path.c_str(), arguments, environment)
                                 : sys::spawn(path.c_str(), arguments, environment, changes);
    if (pid && recorder()) recorder()->note_child(*pid, path);
    if (pid || !sys::means_no_file(pid.error()) || contains(utility.name, '/')) return pid;
    do {
      found = others.next();
    } while (found && *found == first);
    if (!utility.uses_default_path) remember_location(shell, utility.name, found.value_or(""));
    if (!found) return pid;
  }
}

// A file that the kernel cannot run is a script, unless it is plainly not text. The shell's own file runs it,
// so that `ps` and `pidof` show the script's name. Without /proc that file cannot be found, and this process
// starts over instead. It does that too under --trace, which a new shell would not be given.
int run_as_script(Shell& shell, const Utility& utility, const std::string& path) {
  if (contains(first_line_of(path), '\0')) return report_failure(shell, utility.name, path, Error{ENOEXEC});
  Fields words(shell.scratch);
  words.push("sh");
  if (path.starts_with('-') || path.starts_with('+')) words.push("--");
  words.push(CString(path));
  for (const CString argument : utility.arguments.subspan(1)) words.push(argument);
  if (!(recorder() && recorder()->is_hidden()))
    sys::exec_own_file(pointers_to(shell, words.all()), shell.variables.environment());

  if (const Result<> reset = sys::reset_handlers(); !reset) {
    return report_failure(shell, utility.name, path, reset.error());
  }
  sys::forget_entry_state();
  sys::PrivateFd::close_older_than(sys::PrivateFd::now());

  const size_t count = words.size();
  for (const char* const* entry = shell.variables.environment(); *entry; ++entry) words.push(*entry);

  shell.successor() = std::make_unique<Successor>();
  const Arguments copies = shell.successor()->storage.assign(words.all());
  shell.successor()->arguments = copies.first(count);
  for (const CString entry : copies.subspan(count)) shell.successor()->environment.push_back(entry.c_str());
  shell.successor()->environment.push_back(nullptr);
  shell.abandon(Abandonment::kReplaced);
  return 0;
}

// ash's hook for commands that are not found.
const Function* not_found_handler(Shell& shell, const Utility& utility) {
  const CommandEntry* handler = shell.commands.find("command_not_found_handle");
  if (!handler || !handler->function || contains(utility.name, '/')) return nullptr;
  const Result<std::string> found = locate_utility(shell, utility.name, utility.uses_default_path);
  return !found && is_missing(found.error()) ? handler->function.get() : nullptr;
}

// Succeeds only if the subshell has a process of its own after all: the utility could not be spawned as that.
Result<> spawn_as_subshell(Shell& shell, const Utility& utility, Position position) {
  List<sys::DescriptorChange> changes;
  if (position == Position::kTail) SIMI_TRY(shell.light_subshell->prepare_to_spawn(changes));
  if (position == Position::kTail && shell.light_subshell) {
    std::string path;
    Result<pid_t> pid = launch(shell, utility, false, path, changes);
    if (pid || pid.error().code() == Error::kDescribed) return shell.light_subshell->hand_over(pid);
  }
  return shell.take_process();
}

// Returns 0 if the utility could not be run, with `status` saying why.
Result<pid_t> start(Shell& shell, const Utility& utility, Job& job, int& status) {
  if (!shell.jobs.has_control()) {
    std::string path;
    Result<pid_t> pid = launch(shell, utility, false, path);
    if (pid || pid.error().code() == Error::kDescribed) return pid;
    if (pid.error().code() != ENOEXEC) {
      status = report_failure(shell, utility.name, path, pid.error());
      return 0;
    }
  } else {
    // So that this process remembers it.
    (void)locate_utility(shell, utility.name, utility.uses_default_path);
  }
  Result<pid_t> pid = fork_shell(shell, {Subshell::Kind::kParentheses, &job}, sys::PrivateFd::now());
  if (pid && *pid == 0) shell.end(replace_process(shell, utility));
  return pid;
}

}  // namespace

int replace_process(Shell& shell, const Utility& utility) {
  std::string path;
  const Error failure = launch(shell, utility, true, path).error();
  return failure.code() == ENOEXEC ? run_as_script(shell, utility, path)
                                   : report_failure(shell, utility.name, path, failure);
}

[[gnu::noinline]] Outcome run_external(Shell& shell, const Utility& utility, const Command& command,
                                       Position position) {
  const Function* const handler = not_found_handler(shell, utility);
  const Result<> ready =
      shell.light_subshell && !handler ? spawn_as_subshell(shell, utility, position) : shell.take_process();
  if (!ready) return shell.fail(ready.error());
  if (handler) {
    const CString arguments[] = {"command_not_found_handle", utility.name};
    const Outcome outcome =
        call_function(shell, *handler, arguments, shell.variables.local_count(), Position::kInner);
    return outcome.jumps() ? outcome : kStatusNotFound;
  }
  if (may_end_process(shell, position)) return replace_process(shell, utility);

  Job job = make_job(shell, command);
  int status = 0;
  Result<pid_t> pid = start(shell, utility, job, status);
  if (!pid) return shell.fail(pid.error());
  if (*pid == 0) return status;
  job.processes.push_back({*pid, RunState::kRunning});
  return wait_for_job(shell, job);
}

}  // namespace simi
