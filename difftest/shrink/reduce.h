// Cuts a script down for as long as it keeps some property.
#pragma once

#include <functional>
#include <string>

namespace simi::difftest {

// `holds` must be true of `script`. It is asked once about each shorter text, and only about texts that parse
// if `script` does. No single cut of the result keeps the property.
std::string reduce(std::string script, const std::function<bool(const std::string&)>& holds);

}  // namespace simi::difftest
