#include "difftest/cases/skipping.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

// Prints two lines under bash, its version and its options, and nothing under other shells.
constexpr const char* kProbe =
    R"([ -z "${BASH_VERSION-}" ] || printf '%s\n' "${BASH_VERSION%%[!0-9.]*}" ":$SHELLOPTS:")";

bool is_version(std::string_view text) {
  static const Pattern kVersion(R"(\A\d{1,6}(\.\d{1,6}){0,3}\z)");
  return kVersion.found_in(text);
}

// A bound of 5.2 takes in every 5.2.x.
auto compare_with_bound(std::vector<int> version, const std::vector<int>& bound) {
  version.resize(bound.size());
  return version <=> bound;
}

}  // namespace

std::vector<int> parse_version(std::string_view text) {
  if (!is_version(text)) throw std::runtime_error(fmt::format("'{}' is not a version such as 5.2", text));
  std::vector<int> numbers{0};
  for (const char c : text) {
    if (c == '.') {
      numbers.push_back(0);
    } else {
      numbers.back() = 10 * numbers.back() + (c - '0');
    }
  }
  return numbers;
}

bool names_this_system(std::string_view name) {
  static const std::string kRelease =
      std::filesystem::exists("/etc/os-release") ? read_file("/etc/os-release") : "";
  return name == "linux" || name == "unix" ||
         std::ranges::any_of(split_lines(kRelease), [&](std::string_view line) {
           return line == fmt::format("ID={}", name) || line == fmt::format("ID=\"{}\"", name);
         });
}

std::string why_skipped(const Case& test, const std::function<std::string(const Case&)>& ask_control) {
  const Controls& wanted = test.policy.controls;
  if (!test.policy.skip_reason.empty() || wanted == Controls()) return test.policy.skip_reason;
  const std::string answer = ask_control(probe_case(kProbe));
  const std::vector<std::string_view> lines = split_lines(answer);
  const bool is_bash = lines.size() == 2 && is_version(lines[0]);
  const bool is_sh = !is_bash || lines[1].find(":posix:") != std::string_view::npos;
  if (is_sh ? wanted.not_sh : wanted.not_bash)
    return fmt::format("incompatible_configs: the control counts as {}", is_sh ? "sh" : "bash");
  if (!is_bash) return {};
  const std::vector<int> version = parse_version(lines[0]);
  if (std::is_lt(compare_with_bound(version, wanted.oldest_bash)))
    return fmt::format("min_oracle_version: {}, and the control is bash {}",
                       fmt::join(wanted.oldest_bash, "."), lines[0]);
  if (std::is_gt(compare_with_bound(version, wanted.newest_bash)))
    return fmt::format("max_oracle_version: {}, and the control is bash {}",
                       fmt::join(wanted.newest_bash, "."), lines[0]);
  return {};
}

}  // namespace simi::difftest
