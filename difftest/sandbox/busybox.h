// Makes busybox ash search PATH as every other shell does.
//
// A busybox built as a "standalone shell", such as Debian's busybox-static, runs its own applets in place of
// the programs on PATH, many without an exec, and no option turns that off. It would pass recorders by, start
// itself for `sh`, and use another sed than the shells that it is compared with.
#pragma once

#include <optional>
#include <string>

namespace simi::difftest {

// If `program` is a busybox with ash, a copy whose table of applet names has only "ash" left. No code
// changes.
std::optional<std::string> with_only_ash(std::string program);

}  // namespace simi::difftest
