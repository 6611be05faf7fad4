// The running shell: its state, and what it takes to run commands.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "shell/exec/builtin.h"
#include "shell/exec/job_table.h"
#include "shell/exec/outcome.h"
#include "shell/exec/traps.h"
#include "shell/expand/expander.h"
#include "shell/state/shell_state.h"

namespace simi {

class Subshell;

// What the executor needs from the layers above it.
struct Program {
  const Builtin* (*find_builtin)(std::string_view name);
  // Starts over as a new shell in this process, for a file without `#!`. It does not return.
  void (*restart)(Arguments arguments, const char* const* environment);
};

struct FunctionFrame {
  size_t first_local;
  std::optional<Options> saved_options;  // By `local -`.
};

// What a built-in may ask about its own command, before it runs any other.
struct BuiltinContext {
  Position position;
  const Mask* const* masks;  // For `[[`: one for each argument.
};

class Shell final : public ShellState, Substitutions {
 public:
  Shell(const Program& program, const char* const* environment) : ShellState(environment), program(program) {}

  const Program& program;
  Expander expander{*this, *this};
  Traps traps;
  JobTable jobs;
  Subshell* light_subshell = nullptr;  // The innermost one, while it has no process of its own.
  bool has_fatal_limit = false;        // On memory or time: a subshell that passes it must die alone.
  FunctionFrame* function = nullptr;
  int substitution_status = 0;        // Of the latest command substitution.
  std::vector<int> substitution_fds;  // Of process substitutions, until their command ends.
  BuiltinContext builtin_context{};

  // Reports a shell error.
  Outcome fail(Error error, int status = kStatusError);
  // To be called before anything that a subshell without a process could not undo.
  Result<> require_process();
  // Brings the process in line with the options, after they changed.
  void apply_options();
  // If `$!` was read, marks its job as one that `wait` may ask for.
  void note_background_pid();
  // Runs the EXIT trap and ends the process.
  [[noreturn]] void exit(int status);

 private:
  Result<std::string_view> substitute_command(const Command* command) override;
  Result<int> substitute_process(const Command* command, bool reads_output) override;
};

}  // namespace simi
