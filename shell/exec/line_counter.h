// Counts the commands that run, by script and line, for `simi-difftest --coverage`.
// The counts go to shared memory, so it takes no descriptor or variable, and a fork goes on counting.
#pragma once

#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/exec/line_table.h"
#include "shell/exec/shell.h"

namespace simi {

// Null unless lines are counted. It belongs to the process, and outlives a shell that is replaced.
inline LineTable* line_table = nullptr;

// The file must be empty, or hold a LineTable.
Result<> start_counting_lines(const char* path);

// The name under which a script that is being opened is counted: a later `cd` must not change its meaning.
std::string counted_path(std::string_view path);

// For a command that is about to run. Only simple commands, `for` and `case` count.
void count_line(const Shell& shell, const Command& command);

}  // namespace simi
