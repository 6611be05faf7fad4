// A built-in utility, and what one run of it may use.
#pragma once

#include <cstdint>

#include "shell/base/result.h"
#include "shell/exec/gateway.h"
#include "shell/exec/outcome.h"
#include "shell/exec/output.h"
#include "shell/pattern/mask.h"
#include "shell/state/shell_state.h"

namespace simi {

// A built-in may change `state` freely, and reaches everything else through `gateway`.
struct Call : Pinned {
  Call(ShellState& state, Gateway& gateway, std::string_view name)
      : state(state), gateway(gateway), output(gateway), name(name) {}

  ShellState& state;
  Gateway& gateway;
  Output output;
  std::string_view name;
  Position position = Position::kInner;
  const Mask* const* masks = nullptr;  // For `[[`: one for each argument.

  // Writes a message after the output so far.
  void report(Pieces message);
  // Reports, under the built-in's name, an error that is not its end. Returns status 1.
  Outcome complain(const Error& error);
};

// An error is reported under the built-in's name and gives status 2; in a special built-in it is a shell
// error.
using BuiltinResult = Result<Outcome>;
using BuiltinFunction = BuiltinResult(Call& call, Arguments arguments);

struct Builtin {
  enum Trait : uint8_t {
    kSpecial = 1,
    kDeclares = 2,       // A declaration utility (XCU 2.9.1.1).
    kOnlyWrites = 4,     // It touches no descriptor but its output.
    kIsCommand = 8,      // `command`, which the executor looks through.
    kIsExec = 16,        // Its redirections stay.
    kConditional = 32,   // `[[`: its operands are not split, and keep their masks.
    kRunsCommands = 64,  // As `eval` does.
    kOnlyReads = 128,    // It runs no command, and looks at no path.
  };

  char name[15];
  uint8_t traits;
  BuiltinFunction* run;

  [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
};

}  // namespace simi
