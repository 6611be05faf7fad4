// What the executor knows of a built-in utility.
#pragma once

#include <cstdint>

#include "shell/base/result.h"
#include "shell/exec/outcome.h"
#include "shell/state/parameters.h"

namespace simi {

class Shell;

// An error is reported under the built-in's name and gives status 2; in a special built-in it is a shell
// error.
using BuiltinResult = Result<Outcome>;
using BuiltinFunction = BuiltinResult(Shell& shell, Arguments arguments);

struct Builtin {
  enum Trait : uint8_t {
    kSpecial = 1,
    // It changes only what a subshell without a process can undo, or asks for a process itself.
    kContained = 2,
    kDeclares = 4,      // A declaration utility (XCU 2.9.1.1).
    kOnlyWrites = 8,    // It touches no descriptor but its output.
    kIsCommand = 16,    // `command`, which the executor looks through.
    kIsExec = 32,       // Its redirections stay.
    kConditional = 64,  // `[[`: its operands are not split, and keep their masks.
  };

  char name[15];
  uint8_t traits;
  BuiltinFunction* run;

  [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
};

}  // namespace simi
