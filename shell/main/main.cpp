// The `sh` utility: its command line, start-up files and the choice of what to read.
#include <unistd.h>

#include <cerrno>
#include <new>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/exec/source_runner.h"
#include "shell/exec/trace.h"
#include "shell/interactive/history_builtins.h"
#include "shell/interactive/session.h"

namespace simi {
namespace {

constexpr std::string_view kUsage =
    "Usage: simi [OPTION...] [FILE [ARGUMENT...]]\n"
    "       simi [OPTION...] -c COMMANDS [NAME [ARGUMENT...]]\n"
    "       simi [OPTION...] -s [ARGUMENT...]\n"
    "A POSIX shell with the dialect of busybox ash.\n"
    "\n"
    "  -c            run COMMANDS\n"
    "  -s            read commands from standard input\n"
    "  -i            be interactive\n"
    "  -l, --login   read /etc/profile and ~/.profile first\n"
    "  -abCEefhImnuvx, -o NAME\n"
    "                as for `set`; + turns an option off, and `set -o` lists the names\n"
    "  --help, --version\n";

[[noreturn]] void run_shell(Arguments arguments, const char* const* environment);

constexpr Program kProgram{interactive::find_any_builtin, run_shell};

void run_startup_file(Shell& shell, std::string_view unexpanded_path) {
  const Result<std::string> path = expand_prompt(shell, unexpanded_path);
  ScriptSource source(shell);
  if (!path || !source.open((*path).c_str())) return;
  const Outcome outcome = run_dot_script(shell, source, *path);
  if (outcome.jump == Jump::kExit || (outcome.jump == Jump::kError && !shell.options.interactive)) {
    shell.exit(outcome.status);
  }
}

void run_startup_files(Shell& shell, bool is_login) {
  if (is_login) {
    run_startup_file(shell, "/etc/profile");
    run_startup_file(shell, "${HOME-}/.profile");
  }
  if (shell.options.interactive && ::getuid() == ::geteuid() && ::getgid() == ::getegid()) {
    run_startup_file(shell, shell.variables.value_of("ENV"));
  }
}

// Applies the command line, and returns the command string or the script's name.
Result<std::string_view> configure(Shell& shell, Arguments operands, bool& is_login) {
  ShellOptionsSeen seen{};
  SIMI_TRY(take_shell_options(shell, operands, seen, true));
  is_login = seen.login || shell.name.starts_with('-');
  Options& options = shell.options;
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  std::string_view input;
  if (options.has_command_string) {
    if (operands.empty()) return error("-c needs a command string");
    input = take();
    if (!operands.empty()) shell.name = take();
  } else if (operands.empty() || options.reads_stdin) {
    options.reads_stdin = true;
    options.interactive = options.interactive || (sys::is_terminal(0) && sys::is_terminal(2));
  } else {
    input = take();
  }
  if (!seen.monitor) options.monitor = options.interactive;
  if (!operands.empty()) shell.parameters.set(operands);
  return input;
}

Outcome run(Shell& shell, Arguments operands) {
  if (!operands.empty() && (operands[0] == "--help" || operands[0] == "--version")) {
    const Result<> written = sys::write_all(1, operands[0] == "--help" ? kUsage : "simi " SIMI_VERSION "\n");
    return written ? 0 : shell.fail(error("write error", written.error()), 1);
  }
  bool is_login = false;
  const Result<std::string_view> input = configure(shell, operands, is_login);
  if (!input) return shell.fail(input.error());

  const Options& options = shell.options;
  ScriptSource script(shell);
  if (!options.has_command_string && !options.reads_stdin) {
    if (const Result<> opened = script.open((*input).data()); !opened) {
      const bool is_missing = opened.error().code == ENOENT || opened.error().code == ENOTDIR;
      return shell.fail(error(join({"can't open ", *input}), opened.error()),
                        is_missing ? kStatusNotFound : kStatusNotExecutable);
    }
    shell.name = *input;
  }
  shell.source_name = shell.name;
  shell.output.flush();
  shell.apply_options();
  run_startup_files(shell, is_login);

  if (options.has_command_string) {
    const std::string_view text =
        drop(*input, (*input).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    StringSource source(text);
    const Outcome outcome =
        options.interactive
            ? run_interactively(shell, &source)
            : run_source(shell, source, 1, options.reads_stdin ? Position::kInner : Position::kTail);
    if (!options.reads_stdin || outcome.jumps()) return outcome;
  }
  if (options.interactive) return run_interactively(shell, options.reads_stdin ? nullptr : &script);
  return run_source(shell, script, 1, Position::kInner);
}

void run_shell(Arguments arguments, const char* const* environment) {
  Shell shell(kProgram, environment);
  shell.source_name = shell.name = arguments.empty() ? "simi" : arguments[0];
  shell.exit(run(shell, arguments.subspan(!arguments.empty())).status);
}

void out_of_memory() {
  (void)sys::write_all(2, "simi: out of memory\n");
  ::_exit(kStatusError);
}

}  // namespace
}  // namespace simi

int main(int count, char** words, char** environment) {
  std::set_new_handler(simi::out_of_memory);
  const std::vector<std::string_view> arguments(words, words + count);
  simi::run_shell(arguments, environment);
}
