#include "difftest/shrink/reduce.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <unordered_set>

#include "difftest/compare/lanes.h"
#include "difftest/sandbox/job.h"
#include "difftest/shrink/snapshots.h"
#include "difftest/shrink/traits.h"
#include "liveness/cancel.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

using enum Likeness;
using Subject = Snapshots::Subject;

constexpr std::chrono::milliseconds kSlow{500};

struct OutOfTime {};

// A here-document without its delimiter parses, but POSIX does not say what it means.
bool is_whole(const std::string& text, const Script& parsed) {
  return !parsed.error() && !text.ends_with('\\') && !text.ends_with("\\\n") &&
         (text.find("<<") == std::string::npos || Script(text + "\n)").error());
}

// A cut must lower this, and so reducing ends. The weights are in bytes: a plainer script may be longer.
struct Complexity {
  static constexpr std::size_t kLine = 3;
  static constexpr std::size_t kConstruct = 16;
  static constexpr std::size_t kSpecific = 24;

  Complexity(const std::string& script, const Script& parsed)
      : is_broken(!is_whole(script, parsed)),
        weight(script.size() + kLine * std::ranges::count(script, '\n')),
        text(script) {
    struct Counter final : Visitor {
      bool enter(const Command& command) override {
        const auto runs_once = [](const ForLoop& loop) {
          return loop.words.size() == 1 && loop.words[0].is_literal();
        };
        loops += command.kind == CommandKind::kWhile || command.kind == CommandKind::kUntil ||
                 (command.kind == CommandKind::kFor && !runs_once(command.as<ForLoop>()));
        return true;
      }
      std::size_t loops = 0;
    } counter;
    for (const Command* command : parsed.commands()) walk(*command, counter);
    loops = counter.loops;
    for (const Trait& trait : traits_of(script, parsed)) {
      weight += trait.tier == Tier::kSpecific ? kSpecific : kConstruct;
      unspecified += trait.is_unspecified;
    }
  }

  bool operator<(const Complexity& other) const {
    // The tree of a script that does not parse ends early, so nothing but the length counts there.
    if (is_broken && other.is_broken) return text.size() < other.text.size();
    return std::tie(is_broken, unspecified, loops, weight, text) <
           std::tie(other.is_broken, other.unspecified, other.loops, other.weight, other.text);
  }

  bool is_broken;
  std::size_t unspecified = 0;
  std::size_t loops = 0;
  std::size_t weight;
  std::string_view text;
};

class Reducer {
 public:
  Reducer(std::string script, Oracle& oracle, const ReduceOptions& options)
      : script_(std::move(script)), oracle_(oracle), options_(options) {}

  Reduction run() {
    try {
      shorten_loops();
      while (remove_coarsely() || replace() || remove_finely()) continue;
      while (sweep(joined_lines, kExact)) continue;
    } catch (const OutOfTime&) {
      return {script_, Reduction::End::kOutOfTime};
    } catch (const Interrupted&) {
      return {script_, Reduction::End::kInterrupted};
    }
    return {script_};
  }

 private:
  // While a long loop is there every trial is slow, and many never end. So the first cuts are those that do
  // away with it, and a trial that is still slow is given up early.
  void shorten_loops() {
    if (oracle_.usual_time() >= kSlow) {
      oracle_.is_hurried = true;
      sweep(smaller_counts, kSimilar);
      if (oracle_.usual_time() >= kSlow) sweep(loops_by_their_parts, kSimilar);
      oracle_.is_hurried = false;
      failed_.clear();
      while (oracle_.usual_time() >= kSlow && use_snapshots(Subject::kLongLoops)) continue;
    }
    while (sweep(smaller_counts, kSimilar)) continue;
    while (use_snapshots(Subject::kLongLoops)) continue;
  }

  // A finer grain has many more cuts, so it waits until the coarser ones have nothing left to give.
  bool remove_coarsely() {
    const Likeness likeness = options_.is_canonical ? kSimilar : kExact;
    return sweep(command_cuts, likeness) || sweep(line_cuts, likeness) || sweep(word_cuts, likeness);
  }

  bool replace() {
    return use_snapshots(Subject::kLoops) || sweep(command_cuts, kSimilar) ||
           sweep_each({plainer_commands, word_cuts, inlined_values, plainer_words}) ||
           use_snapshots(Subject::kAssignments);
  }

  bool remove_finely() {
    const bool removed = sweep(piece_cuts, options_.is_canonical ? kSimilar : kExact);
    return sweep(smaller_numbers, kSimilar) || removed ||
           (options_.is_canonical && sweep(shorter_names, kSimilar));
  }

  bool sweep_each(std::initializer_list<CutFinder*> finders) {
    bool gained = false;
    for (CutFinder* find : finders) gained |= sweep(find, kSimilar);
    return gained;
  }

  // After a cut is taken, the sweep goes on from the same place in the new script's list.
  bool sweep(CutFinder* find, Likeness likeness) {
    bool gained = false;
    for (std::optional<std::size_t> place = 0;; gained = true) {
      const Script parsed(script_);
      place = take_first(find(script_, parsed), *place, parsed, likeness);
      if (!place) return gained;
    }
  }

  bool use_snapshots(Subject subject) {
    const Script parsed(script_);
    const Snapshots snapshots(script_, parsed, subject);
    if (snapshots.empty()) return false;
    check_time();
    const auto outputs = oracle_.outputs(snapshots.script());
    return outputs && take_first(snapshots.cuts(outputs->first, outputs->second), 0, parsed, kSimilar);
  }

  // Adopts the first cut from `next` on that holds, and gives its index. The lanes try the following cuts
  // meanwhile, since most fail.
  std::optional<std::size_t> take_first(const std::vector<Cut>& cuts, std::size_t next, const Script& parsed,
                                        Likeness likeness) {
    const Cutter cutter(script_, parsed);
    const Complexity before(script_, parsed);
    std::size_t winner = cuts.size();
    std::vector<std::pair<std::size_t, std::size_t>> failures;  // An index and a hash.
    std::mutex mutex;
    in_lanes(options_.lanes, [&](unsigned lane) {
      for (std::unique_lock lock(mutex); next < winner;) {
        const std::size_t index = next++;
        const std::string text = cutter.apply(cuts[index]);
        const std::size_t hash = std::hash<std::string>()(text) + static_cast<std::size_t>(likeness);
        if (text == script_ || !failed_.insert(hash).second) continue;
        failures.emplace_back(index, hash);
        lock.unlock();
        check_time();
        const bool is_tried = Complexity(text, Script(text)) < before;
        const bool holds = is_tried && oracle_.holds(text, likeness, lane);
        lock.lock();
        if (holds) winner = std::min(winner, index);
        if (is_tried && options_.progress) options_.progress(script_, ++trials_);
      }
    });
    // One lane would not have got as far as those after the winner.
    for (const auto& [index, hash] : failures) {
      if (index >= winner) failed_.erase(hash);
    }
    if (winner == cuts.size()) {
      check_time();
      return std::nullopt;
    }
    script_ = cutter.apply(cuts[winner]);
    oracle_.adopt(script_);
    return winner;
  }

  void check_time() const {
    if (liveness::cancelled()) throw Interrupted();
    if (std::chrono::steady_clock::now() >= options_.deadline) throw OutOfTime();
  }

  std::string script_;
  Oracle& oracle_;
  const ReduceOptions& options_;
  std::unordered_set<std::size_t> failed_;
  std::size_t trials_ = 0;
};

}  // namespace

std::chrono::milliseconds trial_timeout(std::chrono::milliseconds usual, std::chrono::milliseconds longest,
                                        Deadline deadline) {
  using namespace std::chrono_literals;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  return std::max(1ms, std::min({3 * usual + 250ms, longest, left}));
}

std::chrono::milliseconds hurried_timeout(std::chrono::milliseconds usual, std::chrono::milliseconds longest,
                                          Deadline deadline) {
  return trial_timeout(usual / 100, longest, deadline);
}

Reduction reduce(std::string script, Oracle& oracle, const ReduceOptions& options) {
  return Reducer(std::move(script), oracle, options).run();
}

}  // namespace simi::difftest
