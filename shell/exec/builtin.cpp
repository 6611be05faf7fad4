#include "shell/exec/builtin.h"

#include "shell/base/text.h"

namespace simi {

void Call::report(Pieces message) {
  // The pieces may lie in the latest error's description, which a write can replace.
  const std::string text = join(message);
  output.flush();
  gateway.report({text});
}

Outcome Call::complain(const Error& error) {
  report({name, ": ", error.message()});
  return 1;
}

}  // namespace simi
