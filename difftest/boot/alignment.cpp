#include "difftest/boot/alignment.h"

#include "difftest/cases/pattern.h"

namespace simi::difftest {
namespace {

bool is_binary(const std::string& content) {
  static const Pattern kNotInText(R"([\x00-\x06\x0e-\x1a\x1c-\x1f\xf8-\xff])");
  return kNotInText.found_in(content);
}

}  // namespace

Alignment::Alignment(const BootState& first)
    : first_(first), output_(lines_in(first.seen.output)), names_(first.names) {}

std::map<std::string, std::string> Alignment::renaming(const BootState& state) const {
  const std::vector<std::optional<std::size_t>> counterparts = names_.counterparts(state.names);
  std::map<std::string, std::string> names;
  for (std::size_t name = 0; name < counterparts.size(); ++name) {
    if (counterparts[name]) names[state.names[name]] = first_.names[*counterparts[name]];
  }
  return names;
}

void Alignment::learn(const BootState& again) {
  output_.learn(lines_in(again.seen.output), lines_in(again.side_by_side_output));
  names_.learn(again.names, again.names);
  for (const auto& [name, first_name] : renaming(again)) {
    const std::string& before = first_.seen.tree.at(first_name).content;
    const std::string& after = again.seen.tree.at(name).content;
    const bool is_side_by_side = again.side_by_side_files.contains(name);
    const bool is_text = !is_binary(before) && !is_binary(after);
    if (before == after && !(is_side_by_side && is_text)) continue;
    auto known = contents_.find(first_name);
    if (known == contents_.end())
      known = contents_.emplace(first_name, Content{Variation(lines_in(before))}).first;
    Content& content = known->second;
    content.is_binary |= !is_text;
    content.has_steady_size &= before.size() == after.size();
    const Lines lines = lines_in(after);
    if (is_text) content.lines.learn(lines, is_side_by_side ? lines : Lines());
  }
}

Observation Alignment::aligned(const BootState& state) const {
  Observation seen{.ending = state.seen.ending, .output = output_.aligned(lines_in(state.seen.output))};
  const std::map<std::string, std::string> names = renaming(state);
  for (const auto& [name, first_name] : names) {
    TreeEntry& entry = seen.tree[first_name] = state.seen.tree.at(name);
    const std::string& first = first_.seen.tree.at(first_name).content;
    if (entry.content == first) continue;
    const auto known = contents_.find(first_name);
    if (known == contents_.end()) {
      if (!is_binary(first)) entry.content = Variation(lines_in(first)).aligned(lines_in(entry.content));
    } else if (!known->second.is_binary) {
      entry.content = known->second.lines.aligned(lines_in(entry.content));
    } else if (!known->second.has_steady_size || entry.content.size() == first.size()) {
      entry.content = first;
    }
  }
  for (const auto& [name, entry] : state.seen.tree) {
    if (!names.contains(name)) seen.tree.emplace(seen.tree.contains(name) ? name + "//2" : name, entry);
  }
  return seen;
}

}  // namespace simi::difftest
