#include "difftest/findings/grouping.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "difftest/shrink/traits.h"

namespace simi::difftest {
namespace {

// A fault in a construct shows with all kinds of commands inside it. So a construct is the cause if this many
// groups, and three quarters of all scripts, need it.
constexpr std::size_t kGroupsOfOneConstruct = 4;
constexpr std::size_t kTraitsNamed = 4;

using Names = std::set<std::string>;
using Members = std::vector<std::size_t>;

struct Profile {
  Names all;
  Names telling;  // The specific traits, or the constructs if it has none.
};

Profile profile_of(const std::string& script) {
  Profile profile;
  for (const Trait& trait : traits_of(script)) {
    profile.all.insert(trait.name);
    if (trait.tier == Tier::kSpecific) profile.telling.insert(trait.name);
  }
  if (profile.telling.empty()) profile.telling = profile.all;
  if (profile.telling.empty()) profile.telling = {""};
  return profile;
}

class Grouper {
 public:
  explicit Grouper(const std::vector<std::string>& scripts) : scripts_(scripts) {
    for (const std::string& script : scripts) profiles_.push_back(profile_of(script));
  }

  std::vector<Group> run() {
    Members all(scripts_.size());
    std::iota(all.begin(), all.end(), 0);
    std::ranges::stable_sort(all, {}, [&](std::size_t script) {
      return std::tuple(profiles_[script].all.size(), scripts_[script].size(),
                        std::string_view(scripts_[script]));
    });
    std::vector<Group> groups = by_telling_traits(all);
    const std::string common = commonest(all, &Profile::all);
    const auto needs_it = [&](std::size_t script) { return profiles_[script].all.contains(common); };
    const auto spanned =
        std::ranges::count_if(groups, [&](const Group& group) { return needs_it(group.members[0]); });
    if (static_cast<std::size_t>(spanned) >= kGroupsOfOneConstruct &&
        4 * static_cast<std::size_t>(std::ranges::count_if(all, needs_it)) >= 3 * all.size()) {
      Group one{.trait = common, .members = take(all, needs_it)};
      groups = by_telling_traits(all);
      groups.insert(groups.begin(), std::move(one));
    }
    for (Group& group : groups) group.cause = describe(group);
    return groups;
  }

 private:
  template <typename Predicate>
  static Members take(Members& from, Predicate wanted) {
    Members taken;
    std::ranges::copy_if(from, std::back_inserter(taken), wanted);
    std::erase_if(from, wanted);
    return taken;
  }

  [[nodiscard]] std::string commonest(const Members& scripts, Names Profile::*kind) const {
    std::map<std::string, std::size_t> counts;
    for (const std::size_t script : scripts) {
      for (const std::string& name : profiles_[script].*kind) ++counts[name];
    }
    return counts.empty()
               ? ""
               : std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; })->first;
  }

  // The commonest trait makes a group, which also takes the scripts that have all that its simplest has.
  [[nodiscard]] std::vector<Group> by_telling_traits(Members rest) const {
    std::vector<Group> groups;
    while (!rest.empty()) {
      const std::string trait = commonest(rest, &Profile::telling);
      const auto has_it = [&](std::size_t script) { return profiles_[script].telling.contains(trait); };
      const Names& simplest = profiles_[*std::ranges::find_if(rest, has_it)].all;
      groups.push_back({.trait = trait, .members = take(rest, [&](std::size_t script) {
                                          return has_it(script) ||
                                                 (!simplest.empty() &&
                                                  std::ranges::includes(profiles_[script].all, simplest));
                                        })});
    }
    return groups;
  }

  [[nodiscard]] std::string describe(const Group& group) const {
    if (group.trait.empty()) return "plain commands";
    std::string text = group.trait;
    std::size_t named = 1;
    for (const std::string& name : profiles_[group.members[0]].all) {
      const auto has_it = [&](std::size_t script) { return profiles_[script].all.contains(name); };
      if (name != group.trait && std::ranges::all_of(group.members, has_it) && named++ < kTraitsNamed)
        text += ", " + name;
    }
    return text;
  }

  const std::vector<std::string>& scripts_;
  std::vector<Profile> profiles_;
};

}  // namespace

std::vector<Group> group_by_cause(const std::vector<std::string>& scripts) { return Grouper(scripts).run(); }

}  // namespace simi::difftest
