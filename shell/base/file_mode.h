// File modes as chmod and umask take them (XCU, chmod).
#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>

#include "shell/base/c_string.h"

namespace simi {

// From the lowest bits up.
inline constexpr std::string_view kModeClasses = "ogu";
inline constexpr std::string_view kModePermissions = "xwr";

// Both give nothing for text that is no such mode.
std::optional<mode_t> parse_octal_mode(std::string_view text);
// Only permission bits count: `s` and `t` change nothing. A clause that names no class leaves out the bits
// of `mask`.
std::optional<mode_t> apply_symbolic_mode(CString text, mode_t permissions, mode_t mask);

}  // namespace simi
