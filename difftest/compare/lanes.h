// Work shared among threads that all end before the call returns.
#pragma once

#include <functional>

namespace simi::difftest {

// Calls `work` with each number below `lanes`, at the same time, and throws what the lowest of them threw.
// Joining is bounded as long as every wait in `work` is.
void in_lanes(unsigned lanes, const std::function<void(unsigned lane)>& work);

}  // namespace simi::difftest
