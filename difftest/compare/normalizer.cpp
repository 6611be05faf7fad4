#include "difftest/compare/normalizer.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <tuple>

namespace simi::difftest {

Normalizer::Normalizer(const std::vector<NormalizingRule>& rules) {
  for (const NormalizingRule& rule : rules) patterns_.emplace_back(rule.pattern, rule.replacement);
}

void Normalizer::apply(std::string& text) const {
  for (const Pattern& pattern : patterns_) pattern.replace_in(text);
}

void Normalizer::apply(Observation& seen) const {
  if (patterns_.empty()) return;
  apply(seen.output);
  apply(seen.errors);
  std::vector<std::pair<std::string, TreeEntry>> entries(seen.tree.begin(), seen.tree.end());
  for (auto& [name, entry] : entries) {
    apply(name);
    if (!entry.is_digest) apply(entry.content);
  }
  // Names that have become the same are all kept, numbered in an order that does not depend on what they
  // were.
  std::ranges::sort(entries, {}, [](const auto& named) {
    return std::tie(named.first, named.second.type, named.second.mode, named.second.content);
  });
  seen.tree.clear();
  int repeat = 1;
  for (auto& [name, entry] : entries) {
    repeat = seen.tree.contains(name) ? repeat + 1 : 1;
    seen.tree.emplace(repeat == 1 ? name : fmt::format("{}//{}", name, repeat), std::move(entry));
  }
}

void drop_names(const std::vector<std::string>& patterns, Tree& tree) {
  for (const std::string& pattern : patterns) {
    std::erase_if(tree, [&](const auto& named) {
      const std::string& path = named.first;
      for (std::size_t slash = 0; slash != std::string::npos; slash = path.find('/', slash + 1)) {
        if (fnmatch(pattern.c_str(), path.c_str() + slash + 1, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
          return true;
      }
      return false;
    });
  }
}

}  // namespace simi::difftest
