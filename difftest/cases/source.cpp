#include "difftest/cases/source.h"

#include <algorithm>

namespace simi::difftest {

CaseSource concatenate(std::vector<CaseSource> sources) {
  std::ranges::reverse(sources);
  return [sources = std::move(sources)]() mutable -> std::optional<Case> {
    for (; !sources.empty(); sources.pop_back()) {
      if (std::optional<Case> test = sources.back()()) return test;
    }
    return std::nullopt;
  };
}

}  // namespace simi::difftest
