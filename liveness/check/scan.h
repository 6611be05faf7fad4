// Applies the liveness rules to the text of one script.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace simi::liveness {

inline constexpr std::string_view kUnboundedNetwork = "unbounded-network";
inline constexpr std::string_view kUnsupervisedSpawn = "unsupervised-spawn";
// Not rules, and never accepted by a baseline.
inline constexpr std::string_view kUnchecked = "unchecked";
inline constexpr std::string_view kStaleBaseline = "stale-baseline";

struct Finding {
  std::string path;
  std::size_t line = 1;
  std::size_t column = 1;  // In characters.
  std::string_view kind;
  std::string message;
};

// In source order. A script that cannot be parsed gives one finding, of kind kUnchecked.
[[nodiscard]] std::vector<Finding> scan(const std::string& path, std::string_view text);

}  // namespace simi::liveness
