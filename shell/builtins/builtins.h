// The built-in utilities, by the file that holds them.
#pragma once

#include "shell/exec/builtin.h"

namespace simi {

struct ShellOptionsSeen {
  bool double_dash;
  bool login;
  bool monitor;
  const char* trace;  // The path of --trace, or null.
  bool unknown_name;  // After -o; it is the error returned.
};

// Applies the options at the start of `arguments`, as `set` or the command line give them, and removes them.
Result<> take_shell_options(Call& call, Arguments& arguments, ShellOptionsSeen& seen, bool is_command_line);

namespace builtins {

inline constexpr Outcome kSuccess{0};
inline constexpr Outcome kFailure{1};

BuiltinFunction alias, unalias;                                         // alias.cpp
BuiltinFunction cd, pwd;                                                // cd.cpp
BuiltinFunction break_loop, continue_loop, return_from, exit, succeed;  // control.cpp
BuiltinFunction fail, eval, dot, exec, let;                             // control.cpp
BuiltinFunction export_or_readonly, local, unset;                       // declare.cpp
BuiltinFunction getopts;                                                // getopts.cpp
BuiltinFunction jobs, fg_or_bg, wait, kill;                             // jobs.cpp
BuiltinFunction command, type, hash;                                    // lookup.cpp
BuiltinFunction echo, printf;                                           // print.cpp
BuiltinFunction read;                                                   // read.cpp
BuiltinFunction umask, ulimit, times;                                   // resources.cpp
BuiltinFunction set, shift;                                             // set.cpp
BuiltinFunction test;                                                   // test.cpp
BuiltinFunction trap;                                                   // trap.cpp

}  // namespace builtins
}  // namespace simi
