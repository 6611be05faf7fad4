#include "difftest/sandbox/busybox.h"

#include <algorithm>

namespace simi::difftest {

std::string without_applets(std::string program, const std::set<std::string>& names) {
  for (const std::string_view name : reader::applets_of(program)) {
    // The name just before it in the alphabet keeps its length and its place in the order.
    if (name != "sh" && names.contains(std::string(name))) --program[&name.back() - program.data()];
  }
  return program;
}

std::optional<std::string> with_only_ash(std::string program) {
  const std::vector<std::string_view> names = reader::applets_of(program, "ash");
  if (names.empty()) return std::nullopt;
  // The lookup relies on the order and the offsets, so the names keep their lengths and their sides of "ash".
  for (const std::string_view name : names) {
    if (name != "ash")
      std::fill_n(&program[name.data() - program.data()], name.size(), name < "ash" ? '\x01' : '\x7F');
  }
  return program;
}

}  // namespace simi::difftest
