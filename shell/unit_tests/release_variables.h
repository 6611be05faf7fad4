// A shell keeps its variables until the process ends. Tests free them, so that the sanitizer shows real
// leaks.
#pragma once

#include "shell/state/variables.h"

namespace simi::testing {

inline void release_variables(Variables& variables) {
  for (Symbol* symbol : variables.names().sorted()) {
    const SymbolRef name(symbol);
    name->slot<Variable>().readonly = false;
    (void)variables.unset(name);
  }
}

}  // namespace simi::testing
