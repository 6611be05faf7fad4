// Makes busybox ash search PATH as every other shell does.
//
// A busybox built as a "standalone shell", such as Debian's busybox-static, runs its own applets in place of
// the programs on PATH, many without an exec, and no option turns that off. It would pass recorders by, start
// itself for `sh`, and use another sed than the shells that it is compared with.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "script_reader/programs.h"

namespace simi::difftest {

using reader::is_busybox;

// If `program` is a busybox with ash, a copy whose table of applet names has only "ash" left. No code
// changes.
std::optional<std::string> with_only_ash(std::string program);

// If `program` is a busybox with a shell, it comes back without these applets.
std::string without_applets(std::string program, const std::set<std::string>& names);

}  // namespace simi::difftest
