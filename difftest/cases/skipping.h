// Whether a test of a brush suite applies to this system and this control.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/cases/case.h"

namespace simi::difftest {

// The numbers of a version such as 5.2. Throws if it is none.
std::vector<int> parse_version(std::string_view text);

// True for linux, unix, and the distribution's ID in /etc/os-release.
bool names_this_system(std::string_view name);

// Why `test` is not to be run; empty if it is. `ask_control` runs a case under the control and gives its
// output. It is called only for a test that depends on the control.
std::string why_skipped(const Case& test, const std::function<std::string(const Case&)>& ask_control);

}  // namespace simi::difftest
