// A shell under test, as the command line names it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace simi::difftest {

struct ShellSpec {
  std::string name;
  std::vector<std::string> command;  // Empty for an image's own shell.
};

// Reads NAME=COMMAND, or COMMAND alone, which is then named after its program.
ShellSpec parse_shell_spec(std::string_view text);

}  // namespace simi::difftest
