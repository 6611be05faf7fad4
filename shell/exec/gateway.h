// The one way from built-ins and expansions to anything beyond the shell's variables.
//
// Each operation first gives the subshell in hand a process of its own if it needs one, so a caller has
// nothing to remember. Once the command in hand has been abandoned (see Shell::abandon), every operation
// fails and no message is written, so a caller that passes over an error does no harm either.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "shell/exec/outcome.h"
#include "shell/expand/effects.h"
#include "shell/state/commands.h"
#include "shell/sys/fd.h"
#include "shell/sys/files.h"

namespace simi {

class OwnProcess;
class Shell;

class Gateway final : public ExpansionEffects {
 public:
  explicit Gateway(Shell& shell) : shell_(shell) {}

  // The way to all that belongs to a process: its jobs, traps, functions, directory and limits.
  Result<OwnProcess*> process();
  Result<> begin_work(size_t bytes) override;

  // gateway_streams.cpp. Where a call waits, a signal ends it or has its trap run at once.

  // Writes "script: line N: message" to standard error.
  void report(Pieces message);
  // Removes from `text`, which is not empty, what was written: perhaps nothing, if a trap ran.
  Result<> write_some(int fd, std::string_view& text);
  Result<> write(int fd, std::string_view text);
  // As sys::read_record.
  Result<bool> read_record(int fd, char delimiter, Buffer& out, size_t limit = SIZE_MAX,
                           int64_t deadline = 0);
  // The deadline that lies so many microseconds ahead.
  static int64_t deadline_in(int64_t microseconds);
  // Whether a read would not wait.
  Result<bool> has_input(int fd);
  Result<bool> is_terminal(int fd);
  // Runs the traps that are pending, with the redirections of the command in hand set aside. It fails if an
  // action ends that command.
  Result<> run_traps();

  // gateway_files.cpp. The answer is false where the path leads to no file, and an error where the system
  // could not look.

  Result<sys::Fd> open(CString path, int flags);
  // For a light subshell: opens a file only if no other process can tell, and otherwise gives none.
  sys::Fd open_unnoticed(CString path, int flags);
  Result<bool> get_status(CString path, sys::FileStatus& status, bool follows_links = true);
  Result<bool> may_access(CString path, sys::Access access);
  Result<bool> exists(CString path) override;
  Result<> read_directory(CString path, bool wants_directories, Buffer& names) override;
  Result<std::optional<std::string>> home_directory(CString user) override;
  // Empty if it is unknown.
  [[nodiscard]] const std::string& logical_directory() const;
  Result<std::string> physical_directory();
  static bool mode_allows(const sys::FileStatus& status, sys::Access access);
  static bool is_owner(const sys::FileStatus& status);
  static bool is_in_own_group(const sys::FileStatus& status);

  // gateway.cpp. Commands, and what their names stand for.

  // As `eval` does.
  Outcome run_string(std::string_view text, Position position);
  // As `.` does. The error is that of opening the file.
  Result<Outcome> run_file(CString path);
  Result<int64_t> evaluate(std::string_view expression);
  // The value of a variable such as PS2, expanded.
  std::string expand_prompt(std::string_view variable);
  // Acts on a change of `monitor` or `posix`.
  Result<> apply_options();

  // These are valid until the command in hand ends. The names are sorted.
  const CommandEntry& look_up(std::string_view name);
  std::span<Symbol* const> command_names();
  [[nodiscard]] std::span<const Builtin> builtins() const;
  // The file that a command name runs. `uses_default_path` is for `command -p`.
  Result<std::string> locate_utility(std::string_view name, bool uses_default_path = false);
  // The file in PATH that `.` reads.
  Result<std::string> locate_script(std::string_view name);

  // substitution.cpp
  Result<> substitute_command(const Command* command, Buffer& output) override;
  Result<int> substitute_process(const Command* command, bool reads_output) override;

 private:
  Result<> use_path(CString path);

  Shell& shell_;
};

}  // namespace simi
