// The `sh` utility: its command line, start-up files and the choice of what to read.
#include <cerrno>
#include <new>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/exec/recorder.h"
#include "shell/exec/source_runner.h"
#include "shell/exec/trace.h"
#include "shell/interactive/session.h"
#include "shell/main/builtin_table.h"
#include "shell/sys/process.h"
#include "shell/utilities/shortcuts.h"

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
    "  --trace=PATH  record what runs in PATH, as SIMI_TRACE does, but in this shell alone\n"
    "  --help, --version\n";

// A file that is missing is passed over.
void run_startup_file(Shell& shell, std::string_view unexpanded_path) {
  const std::string path = expand_prompt(shell, unexpanded_path);
  const Result<Outcome> ran = shell.gateway.run_file(path);
  if (!ran && sys::means_no_file(ran.error())) return;
  const Outcome outcome = ran ? *ran : shell.fail(error(join({"can't open ", path}), ran.error()));
  if (outcome.jump == Jump::kExit || (outcome.jump == Jump::kError && !shell.options.interactive)) {
    shell.end(outcome);
  }
}

void run_startup_files(Shell& shell, bool is_login) {
  if (is_login) {
    run_startup_file(shell, "/etc/profile");
    run_startup_file(shell, "${HOME-}/.profile");
  }
  if (shell.options.interactive && !sys::has_borrowed_ids()) {
    run_startup_file(shell, shell.variables.value_of("ENV"));
  }
}

// Applies the command line, and returns the command string or the script's name.
Result<CString> configure(Shell& shell, Arguments operands, bool& is_login) {
  ShellOptionsSeen seen{};
  Call call(shell, shell.gateway, shell.name);
  SIMI_TRY(take_shell_options(call, operands, seen, true));
  call.output.flush();
  if (!call.output.result()) return error("write error", call.output.result().error());
  Recorder::start(shell, seen.trace);
  is_login = is_login || seen.login;
  Options& options = shell.options;
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  CString input;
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

Outcome run(Shell& shell, Arguments operands, bool is_login) {
  if (!operands.empty() && (operands[0] == "--help" || operands[0] == "--version")) {
    const Result<> written = sys::write_all(1, operands[0] == "--help" ? kUsage : "simi " SIMI_VERSION "\n");
    return written ? 0 : shell.fail(error("write error", written.error()), 1);
  }
  const Result<CString> input = configure(shell, operands, is_login);
  if (!input) return shell.fail(input.error());

  const Options& options = shell.options;
  ScriptSource script(shell);
  if (!options.has_command_string && !options.reads_stdin) {
    if (const Result<> opened = script.open(*input); !opened) {
      const bool is_missing = opened.error().code() == ENOENT || opened.error().code() == ENOTDIR;
      return shell.fail(error(join({"can't open ", *input}), opened.error()),
                        is_missing ? kStatusNotFound : kStatusNotExecutable);
    }
    shell.name = *input;
  }
  shell.source_name = shell.name;
  // XCU sh, STDIN. If it fails, the shell's own reads still wait.
  if (options.reads_stdin) (void)sys::make_blocking(0);
  (void)shell.gateway.apply_options();
  run_startup_files(shell, is_login);
  if (shell.is_abandoned()) return 0;

  const Frame outermost(shell.frame, 0, {}, script.origin.file);
  if (options.has_command_string) {
    const std::string_view text =
        drop(*input, (*input).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    StringSource source(text);
    return options.interactive ? run_interactively(shell, &source)
                               : run_source(shell, source, 1, Position::kTail);
  }
  if (options.interactive) return run_interactively(shell, options.reads_stdin ? nullptr : &script);
  return run_source(shell, script, 1, Position::kInner);
}

// Returns only if the shell is to be replaced by a new one.
std::unique_ptr<Successor> run_shell(Arguments arguments, const char* const* environment, bool may_be_login) {
  Shell shell(all_builtins(), environment);
  shell.source_name = shell.name = arguments.empty() ? "simi" : arguments[0];
  const std::string_view utilities = shell.variables.value_of("SIMI_UTILITIES");
  if (utilities == "on" || utilities == "trace") shell.utilities = utility_shortcuts();
  shell.traces_utilities = shell.utilities && utilities == "trace";
  const bool is_login = may_be_login && shell.name.starts_with('-');
  shell.end(run(shell, arguments.subspan(!arguments.empty()), is_login));
  return std::move(shell.successor());
}

void out_of_memory() {
  (void)sys::write_all(2, "simi: out of memory\n");
  sys::exit_process(kStatusError);
}

}  // namespace
}  // namespace simi

int main(int count, char** words, char** environment) {
  std::set_new_handler(simi::out_of_memory);
  simi::List<simi::CString> arguments;
  for (const char* const word : std::span(words, count)) arguments.push_back(word);
  std::unique_ptr<simi::Successor> next = simi::run_shell(arguments, environment, true);
  for (;;) next = simi::run_shell(next->arguments, next->environment.data(), false);
}
