// Tells whose program a file is, by what is in it.
#pragma once

#include <string>
#include <string_view>

#include "shell/utilities/run.h"

namespace simi::utilities {

// What was last found at a utility's name. It spares the look inside while the file stays the same.
struct SeenProgram {
  std::string identity;
  Maker maker = Maker::kUnknown;
};

// Fails unless the file is a busybox that has the applet `name`, or the GNU program whose help has `purpose`.
Result<Maker> recognise(CString path, std::string_view name, std::string_view purpose, SeenProgram& seen);

}  // namespace simi::utilities
