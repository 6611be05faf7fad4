// Applies the liveness rules to the text of one script.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace simi::liveness {

inline constexpr std::string_view kUnboundedNetwork = "unbounded-network";
inline constexpr std::string_view kUnsupervisedSpawn = "unsupervised-spawn";
inline constexpr std::string_view kUnboundedPoll = "unbounded-poll";
inline constexpr std::string_view kUnboundedWait = "unbounded-wait";
inline constexpr std::array kRules = {kUnboundedNetwork, kUnsupervisedSpawn, kUnboundedPoll, kUnboundedWait};
// Not rules, and never accepted by a baseline.
inline constexpr std::string_view kUnchecked = "unchecked";
inline constexpr std::string_view kStaleBaseline = "stale-baseline";

// Those of kRules that are off unless asked for.
struct OptionalRules {
  bool polls = false;
  bool waits = false;

  // Returns false if there is no such rule.
  bool enable(std::string_view rule);
  [[nodiscard]] bool applies(std::string_view rule) const {
    return (polls || rule != kUnboundedPoll) && (waits || rule != kUnboundedWait);
  }
};

// The names in kRules, for a message.
[[nodiscard]] std::string rule_names();

struct Finding {
  std::string path;
  std::size_t line = 1;
  std::size_t column = 1;  // In characters.
  std::string_view kind;
  std::string message;
};

// In source order, without those that a comment accepts. A script that cannot be parsed gives one finding, of
// kind kUnchecked.
[[nodiscard]] std::vector<Finding> scan(const std::string& path, std::string_view text,
                                        OptionalRules rules = {});

}  // namespace simi::liveness
