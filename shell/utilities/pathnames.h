// The parts of a pathname, as text.
#pragma once

#include <string_view>

#include "shell/base/text.h"

namespace simi::utilities {

// Empty if it consists of slashes.
inline std::string_view without_trailing_slashes(std::string_view path) {
  return slice(path, 0, path.find_last_not_of('/') + 1);
}

inline std::string_view last_component(std::string_view path) {
  path = without_trailing_slashes(path);
  return drop(path, path.rfind('/') + 1);
}

// What is left of it without its last component and the slashes around that.
inline std::string_view parent_of(std::string_view path) {
  path = without_trailing_slashes(path);
  return without_trailing_slashes(slice(path, 0, path.rfind('/') + 1));
}

// As `dirname` gives it.
inline std::string_view directory_part(std::string_view path) {
  const std::string_view parent = parent_of(path);
  return !parent.empty() ? parent : path.starts_with('/') ? "/" : ".";
}

// Programs have checks of their own for an operand that is empty, `.` or `..`, or ends in a slash.
inline bool ends_in_plain_name(std::string_view path) {
  const std::string_view name = last_component(path);
  return !path.ends_with('/') && !name.empty() && name != "." && name != "..";
}

}  // namespace simi::utilities
