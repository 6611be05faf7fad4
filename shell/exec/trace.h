// `set -x`, and the expansion of prompts.
#pragma once

#include <string>
#include <string_view>

#include "shell/exec/redirection.h"
#include "shell/exec/shell.h"

namespace simi {

// Expands the value of PS1, PS2, PS4 or ENV as if it were in a here-document. Text with an error is reported
// and stands as it is.
std::string expand_prompt(Shell& shell, std::string_view text);

// The trace of one command. It goes to what its descriptor was before the command's redirections.
class Trace {
 public:
  Trace(Shell& shell, const Redirections& redirections)
      : shell_(shell), redirections_(redirections), fd_(shell.options.xtrace ? descriptor(shell) : -1) {}

  [[nodiscard]] bool is_on() const { return fd_ >= 0; }
  // Once its assignments have been made.
  void command(const SimpleCommand& command, Arguments fields) const;
  // Writes a line that begins with PS4 and `#`.
  void remark(Pieces words) const;
  // Under SIMI_UTILITIES=trace: says, once, what keeps the shell from standing in for any program.
  void remark_if_utilities_are_off() const;

 private:
  static int descriptor(Shell& shell);
  void write(std::string_view line) const;

  Shell& shell_;
  const Redirections& redirections_;
  const int fd_;
};

// The same remark, before a subshell, each of which would otherwise make it for itself.
void trace_if_utilities_are_off(Shell& shell);

}  // namespace simi
