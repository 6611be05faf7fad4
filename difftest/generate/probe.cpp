#include "difftest/generate/probe.h"

#include <fmt/format.h>

#include "difftest/generate/optional_features.h"

namespace simi::difftest {

std::vector<Lack> probe_features(const LabOptions& options) {
  LabOptions plain = options;
  plain.rules.clear();
  const Lab lab(plain);
  Worker worker(lab);
  const auto has = [&](std::size_t shell, const OptionalFeature& feature) {
    return worker.observe(probe_case(std::string(feature.probe) + '\n'), shell).output == "yes\n";
  };
  std::vector<Lack> lacks;
  for (const OptionalFeature& feature : kOptionalFeatures) {
    std::vector<std::string> shells;
    for (std::size_t shell = options.votes ? 1 : 0; shell <= options.candidates.size(); ++shell) {
      if (!has(shell, feature))
        shells.push_back(shell == 0 ? options.control.name : options.candidates[shell - 1].name);
    }
    if (shells.empty()) continue;
    lacks.push_back(
        {std::string(feature.name), fmt::format("left out: {}, which {} lack{}", feature.description,
                                                fmt::join(shells, ", "), shells.size() == 1 ? "s" : "")});
  }
  for (const OptionalFeature& rule : kBrokenRules) {
    if (options.votes || has(0, rule)) continue;
    lacks.push_back({std::string(rule.name),
                     fmt::format("left out: {}, which the control gets wrong", rule.description)});
  }
  return lacks;
}

}  // namespace simi::difftest
