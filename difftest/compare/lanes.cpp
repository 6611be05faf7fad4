#include "difftest/compare/lanes.h"

#include <exception>
#include <thread>
#include <vector>

namespace simi::difftest {

void in_lanes(unsigned lanes, const std::function<void(unsigned lane)>& work) {
  std::vector<std::exception_ptr> failures(lanes);
  const auto guarded = [&](unsigned lane) {
    try {
      work(lane);
    } catch (...) {
      failures[lane] = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (unsigned lane = 1; lane < lanes; ++lane) threads.emplace_back(guarded, lane);
    guarded(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace simi::difftest
