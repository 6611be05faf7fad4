// The variables, parameters and options of the shell execution environment (XCU 2.13). A built-in may change
// all that is here: a subshell's changes can be undone.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/lasting.h"
#include "shell/state/commands.h"
#include "shell/state/options.h"
#include "shell/state/parameters.h"
#include "shell/state/separators.h"
#include "shell/state/variables.h"

namespace simi {

// Where `getopts` is: an index into the arguments, from 1, and an offset in the one before it, or 0.
struct GetoptsCursor {
  uint32_t index = 1;
  uint32_t offset = 0;
};

// A light subshell ends by putting back a copy of this object; see base/lasting.h.
class ShellState : VariableRoles {
  // Each of these undoes a subshell's changes in its own way, or has none to undo.
  struct Parts {
    ShellState& state;
    Variables variables{state, state.options.allexport};
    Parameters parameters{};
    Separators separators{};
    Arena scratch{};
    uint32_t last_path_generation = 0;
  };

  Lasting<Parts> parts_{std::in_place, *this};

 public:
  explicit ShellState(const char* const* environment);

  Variables& variables = parts_->variables;
  Parameters& parameters = parts_->parameters;
  Separators& separators = parts_->separators;
  Arena& scratch = parts_->scratch;  // Fields and other results of expansion, given back after each command.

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
  bool utf8 = false;      // Whether the locale variables ask for UTF-8.
  bool shortcuts = true;  // Off, the shell forks and compiles wherever the plain method would.
  bool background_pid_was_read = false;
  bool in_subshell = false;
  bool err_trap_is_off = false;
  bool expands_prompt = false;          // Commands that a prompt runs are not traced.
  std::optional<uint32_t> first_local;  // Where the locals of the function in hand begin.
  // The same for the function that ended the shell. As in ash, the EXIT trap runs among its locals.
  std::optional<uint32_t> first_local_at_exit;
  unsigned call_depth = 0;  // Functions and dot scripts.
  // In a trap action: what `exit` means, and `return` at the depth where the action began.
  std::optional<int> status_before_trap;
  unsigned trap_call_depth = 0;

  Tree* tree = nullptr;  // Holds the command that is running, and its caches.

  CString name;                    // $0
  std::string_view source_name;    // The script that messages blame.
  std::string_view function_name;  // Empty outside functions.
  pid_t pid;
  pid_t last_background_pid = 0;

  [[nodiscard]] bool is_interactive() const { return options.interactive && !in_subshell; }
  void forget_locations() { path_generation = ++parts_->last_path_generation; }
  // The location that is remembered for a name under the present PATH, or null.
  [[nodiscard]] const std::string* remembered_location(const CommandEntry& entry) const {
    return entry.location && entry.location->path_generation == path_generation ? &entry.location->path
                                                                                : nullptr;
  }

 protected:
  ShellState(const ShellState&) = default;
  ~ShellState() = default;
  // Gives a variable its value at start-up.
  void start_with(std::string_view variable, std::string_view value, bool exports = false);

 private:
  void variable_changed(Role role, const Variable& variable) override;
  void compute_variable(Role role, Buffer& value) override;
};

inline constexpr const char* kDefaultPath = "/sbin:/usr/sbin:/bin:/usr/bin";

}  // namespace simi
