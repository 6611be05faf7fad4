#include "difftest/boot/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <utility>

#include "difftest/boot/shells_used.h"
#include "difftest/cases/text.h"
#include "difftest/compare/judge.h"
#include "liveness/cancel.h"

namespace simi::difftest {
namespace {

// After a failure the other boots are not waited for.
Boot result_of(std::future<Boot>& boot) {
  try {
    return boot.get();
  } catch (...) {
    liveness::cancel();
    throw;
  }
}

std::string last_words(const Boot& boot) {
  std::vector<std::string_view> lines = split_lines(boot.console);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  if (lines.empty()) return "; its console is empty";
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), 3));
  return fmt::format("; its last lines: '{}'", fmt::join(lines, "', '"));
}

std::string what_is_left(const Boot& boot) {
  constexpr std::size_t kMostProcesses = 8;
  const std::vector<std::string>& all = boot.guest.waiting;
  if (boot.end != BootEnd::kTimeout || all.empty()) return {};
  return fmt::format("; its newest processes: {}",
                     fmt::join(all.rbegin(), all.rbegin() + std::min(all.size(), kMostProcesses), ", "));
}

}  // namespace

BootTrial::BootTrial(const Machine& machine, const BootRules& rules, const LabOptions& lab, bool records)
    : machine_(machine), rules_(rules), lab_(lab), normalizer_(lab.rules), wants_record_(records) {
  for (const Which which : {Which::kOld, Which::kNew}) {
    for (const std::string& link : machine.image(which).contents().applets()) {
      if (!added_links_.insert(link).second) added_links_.erase(link);
    }
  }
}

void BootTrial::boot_all(std::vector<BootPlan> plans) {
  if (wants_record_ && !recorded_boot_) plans.push_back({Which::kNew, 0, true});
  std::vector<std::future<Boot>> boots;
  for (std::size_t done = 0; done < plans.size(); ++done) {
    while (boots.size() < std::min<std::size_t>(plans.size(), done + lab_.jobs))
      boots.push_back(
          std::async(std::launch::async, boot, std::cref(machine_), std::cref(rules_), plans[boots.size()]));
    const BootPlan& plan = plans[done];
    // Each boot has its own timeout, and ends at Ctrl-C.
    while (boots[done].wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
      if (status_.is_due())
        status_.show(fmt::format(
            "progress: {} done; booting {}{}", counted(old_.boots.size() + new_.boots.size(), "boot"),
            plan.which == Which::kOld ? "OLD" : "NEW", plan.records ? " with the recorder" : ""));
    }
    Boot seen = result_of(boots[done]);
    if (plan.records) {
      recording_.emplace(recorded_boot_.emplace(std::move(seen)).guest,
                         machine_.image(Which::kNew).contents());
    } else {
      Side& own = plan.which == Which::kOld ? old_ : new_;
      own.states.push_back(state_of(own.boots.emplace_back(std::move(seen))));
    }
  }
  status_.clear();
}

// A boot may copy the shell, or make the links that the other image has from the start.
bool BootTrial::is_the_swaps(const std::string& path, const TreeEntry& entry) const {
  static const Pattern kShell(R"(bin/(?:sh|ash|simi)\z)");
  const bool may_be_busybox = entry.is_digest || entry.content.starts_with("\177ELF") ||
                              entry.type == FileType::kRemoved ||
                              (entry.type == FileType::kSymlink && entry.content.ends_with("busybox"));
  return kShell.found_in(path) || (may_be_busybox && added_links_.contains(path));
}

BootState BootTrial::state_of(const Boot& boot) const {
  BootState state{{.ending = Ending::kFinished, .output = boot.console, .errors = boot.side_by_side},
                  {},
                  {},
                  boot.guest.written_side_by_side};
  // udevd tidies these up when it happens to be idle, so they tell only at which moment it was stopped.
  static const Pattern kUdevsOwn(
      R"(\A/run(?: \(unmounted\))?/udev/(?:links|links\.lock|queue|watch)(?:/|\z))");
  for (const auto& [path, entry] : boot.guest.tree) {
    if (!is_the_swaps(path, entry) && !kUdevsOwn.found_in(path)) state.seen.tree.emplace(path, entry);
  }
  normalizer_.apply(state.seen);
  state.side_by_side_output = std::exchange(state.seen.errors, {});
  for (const auto& [name, entry] : state.seen.tree) state.names.push_back(name);
  std::ranges::stable_sort(state.names, {}, [&](const std::string& name) {
    const auto found = boot.guest.inodes.find(name);
    return found != boot.guest.inodes.end() ? found->second : 0;
  });
  return state;
}

bool BootTrial::has_all_files() const {
  return first(Which::kOld).guest.what_is_missing.empty() && first(Which::kNew).guest.what_is_missing.empty();
}

Judgement BootTrial::compare(bool with_files) const {
  // A repeat that ends otherwise than the first shows nothing of what varies.
  const auto repeats_of = [&](const Side& side) {
    std::vector<const BootState*> repeats;
    for (std::size_t index = 1; index < side.boots.size(); ++index) {
      const Boot& boot = side.boots[index];
      if (boot.end == side.boots[0].end && (!with_files || boot.guest.what_is_missing.empty()))
        repeats.push_back(&side.states[index]);
    }
    return repeats;
  };
  Alignment alignment(old_.states[0]);
  for (const BootState* again : repeats_of(old_)) alignment.learn(*again);
  const auto aligned = [&](const Side& side) {
    std::vector<Observation> all{alignment.aligned(side.states[0])};
    for (const BootState* again : repeats_of(side)) all.push_back(alignment.aligned(*again));
    for (Observation& seen : all) {
      if (!with_files) seen.tree.clear();
    }
    return all;
  };
  Runs control("OLD", aligned(old_));
  const auto judged = [&](std::vector<Observation> runs) {
    Runs candidate("NEW", std::move(runs));
    return judge(Case(), control, candidate);
  };
  const std::vector<Observation> candidates = aligned(new_);
  Judgement judgement = judged(candidates);
  // A line that differs from OLD's may also hold a process id, and is no less a divergence for that.
  if (candidates.size() > 1 && judgement.verdict != Verdict::kPass) {
    judgement = judged({candidates[0]});
    if (judged({candidates[1]}).verdict == Verdict::kPass) {
      Runs first_boot("NEW", {candidates[0]});
      Runs later_boot("NEW", {candidates[1]});
      judgement = {Verdict::kUnstable, "only when booted again does NEW agree with OLD",
                   judge(Case(), first_boot, later_boot).differences};
    }
  }
  for (Difference& difference : judgement.differences)
    difference.column = difference.column == "tree" ? "files" : "console";
  return judgement;
}

Judgement BootTrial::judge_arrivals() {
  Judgement judgement = compare(has_all_files());
  const auto confirmations = static_cast<unsigned>(lab_.confirmations);
  for (unsigned round = 2; round <= std::max(2U, confirmations) && judgement.verdict != Verdict::kPass;
       ++round) {
    std::vector<BootPlan> plans;
    if (round <= confirmations) plans.push_back({Which::kOld, round});
    if (round == 2) plans.push_back({Which::kNew, 1});
    boot_all(plans);
    judgement = compare(has_all_files());
  }
  for (const Which which : {Which::kOld, Which::kNew}) {
    const char* name = which == Which::kOld ? "OLD" : "NEW";
    for (const Boot& boot : side(which).boots) {
      if (boot.end == first(which).end) continue;
      if (which == Which::kNew && judgement.verdict == Verdict::kPass) judgement = {Verdict::kUnstable};
      judgement.detail = printable(fmt::format("booted again, {} ended in {}", name, boot.ending()));
    }
    if (const std::string& missing = first(which).guest.what_is_missing; !missing.empty())
      (judgement.verdict == Verdict::kPass ? judgement.inconclusive : judgement.detail) =
          printable(fmt::format("the files of {} could not be collected: {}", name, missing));
  }
  if (judgement.verdict != Verdict::kPass) return judgement;
  if (judgement.inconclusive.empty() && !ShellsUsed(first(Which::kNew).guest.starts).proves_simi())
    judgement.inconclusive = "simi ran no script in NEW";
  if (!judgement.inconclusive.empty()) judgement.verdict = Verdict::kInconclusive;
  return judgement;
}

// The files of a boot that got less far differ of course, so only the consoles are shown.
Judgement BootTrial::judge_other_ending() {
  const Boot& seen = first(Which::kNew);
  const bool hangs = seen.end == BootEnd::kTimeout;
  wants_record_ |= hangs;
  boot_all({});
  Judgement judgement{hangs                            ? Verdict::kTimeout
                      : seen.end == BootEnd::kOverflow ? Verdict::kOverflow
                                                       : Verdict::kDiverge};
  judgement.differences = compare(false).differences;
  judgement.differences.insert(judgement.differences.begin(),
                               {"ending", fmt::format("-{}\n+{}\n", printable(first(Which::kOld).ending()),
                                                      printable(seen.ending()))});
  if (!hangs) return judgement;
  const std::string places = recorded_boot_->end == BootEnd::kTimeout ? recording_->unfinished_places() : "";
  judgement.detail = "NEW hangs" + (places.empty() ? "" : ' ' + places) + printable(what_is_left(seen));
  return judgement;
}

Comparison BootTrial::run() {
  // Hardly any boot is without a process id or a time, so one that shows where they are is always needed.
  boot_all({{Which::kOld}, {Which::kNew}, {Which::kOld, 1}});
  const Boot& control = first(Which::kOld);
  Judgement judgement{Verdict::kInconclusive};
  if (!control.has_arrived) {
    judgement.inconclusive =
        printable(fmt::format("OLD does not arrive, but ends in {}{}{}", control.ending(),
                              last_words(control), what_is_left(control)));
  } else {
    judgement = first(Which::kNew).end == control.end ? judge_arrivals() : judge_other_ending();
  }
  return {{judgement}, {old_.states[0].seen, new_.states[0].seen}};
}

}  // namespace simi::difftest
