// The shell execution environment (XCU 2.13), as far as it is data.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/state/commands.h"
#include "shell/state/options.h"
#include "shell/state/output.h"
#include "shell/state/parameters.h"
#include "shell/state/separators.h"
#include "shell/state/variables.h"
#include "shell/syntax/lexer.h"

namespace simi {

// Where `getopts` is: an index into the arguments, from 1, and an offset in the one before it, or 0.
struct GetoptsCursor {
  size_t index = 1;
  size_t offset = 0;
};

// The small values that a subshell may change. One without a process restores them with a single copy.
struct Registers {
  Options options{};
  int last_status = 0;
  // XCU 2.15, set: -e is ignored in a condition and in any function called from one. Conditions nest,
  // hence a counter.
  unsigned errexit_ignore_depth = 0;
  unsigned loop_depth = 0;
  uint32_t line = 0;
  uint32_t path_generation = 0;  // Changes with PATH, and so outdates the remembered locations.
  uint64_t random_state = 0;     // 0 until it is seeded.
  GetoptsCursor getopts;
  bool in_subshell = false;
  bool err_trap_is_off = false;
  unsigned call_depth = 0;  // Functions and dot scripts.
  // In a trap action: what `exit` means, and `return` at the depth where the action began.
  std::optional<int> status_before_trap;
  unsigned trap_call_depth = 0;
};

class ShellState : public Registers, public ParseEnvironment, VariableRoles, Pinned {
 public:
  explicit ShellState(const char* const* environment);

  Variables variables{*this, options.allexport};
  Parameters parameters;
  Separators separators;
  Commands commands;
  Output output;
  Arena scratch;          // Fields and other results of expansion, given back after each command.
  Tree* tree = nullptr;   // Holds the command that is running, and its caches.
  bool utf8 = false;      // Whether the locale variables ask for UTF-8.
  bool shortcuts = true;  // Off, the shell forks and compiles wherever the plain method would.

  std::string_view name;           // $0
  std::string_view source_name;    // The script that messages blame.
  std::string_view function_name;  // Empty outside functions.
  std::string working_directory;   // The logical one; empty if unknown.
  pid_t pid;
  pid_t last_background_pid = 0;
  bool background_pid_was_read = false;

  [[nodiscard]] bool is_interactive() const { return options.interactive && !in_subshell; }
  void forget_locations() { path_generation = ++last_path_generation_; }

  // Writes "script: line N: message" to standard error.
  void report(Pieces message);
  void write_diagnostic(int fd, std::string_view text) const;

  [[nodiscard]] std::optional<std::string_view> find_alias(std::string_view word) const override {
    return commands.find_alias(word);
  }
  [[nodiscard]] bool is_posix() const override { return options.posix; }

 protected:
  ~ShellState() = default;

 private:
  void variable_changed(Role role, const Variable& variable) override;
  void compute_variable(Role role, Buffer& value) override;
  void find_working_directory();

  uint32_t last_path_generation_ = 0;
};

inline constexpr const char* kDefaultPath = "/sbin:/usr/sbin:/bin:/usr/bin";

}  // namespace simi
