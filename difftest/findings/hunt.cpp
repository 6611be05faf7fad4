#include "difftest/findings/hunt.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/text.h"
#include "difftest/compare/lanes.h"
#include "difftest/findings/grouping.h"
#include "difftest/findings/write_up.h"
#include "difftest/report/status_line.h"
#include "difftest/sandbox/job.h"

namespace simi::difftest {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostBytes = 256 << 20;       // Of the cases that wait to be shrunk.
constexpr std::chrono::seconds kLongestShrink{60};  // For one of them.
constexpr std::size_t kOtherScripts = 10;

std::vector<std::string> bodies_of(const auto& leads) {
  std::vector<std::string> bodies;
  bodies.reserve(leads.size());
  for (const auto* lead : leads) bodies.push_back(lead->isolated->body);
  return bodies;
}

}  // namespace

Hunt::Hunt(const Lab& lab, std::filesystem::path folder)
    : lab_(lab), folder_(std::move(folder)), counts_(lab.options().candidates.size()) {
  std::filesystem::create_directories(folder_);
  if (!std::filesystem::is_empty(folder_))
    throw std::runtime_error("the findings folder " + folder_.string() + " is not empty");
}

void Hunt::add(const Case& test, const Comparison& comparison, const CaseRecord& record) {
  for (std::size_t shell = 1; shell <= record.cells.size(); ++shell) {
    // In a split vote, one camp is held against each of the others.
    const bool is_reference = std::ranges::count(comparison.references, shell) > 0;
    if (record.cells[shell - 1].fails_run() && !is_reference && is_suspect(comparison, shell))
      keep(test, {shell, comparison.references});
  }
}

void Hunt::keep(const Case& test, Parties parties) {
  const std::size_t rank = counts_[parties.suspect - 1]++;
  bytes_ += test.script.text.size() + (test.directives.input ? test.directives.input->size() : 0);
  for (const SuppliedFile& file : test.directives.files) bytes_ += file.content.size();
  if (bytes_ > kMostBytes) {
    ++dropped_;
    return;
  }
  leads_.push_back({test, std::move(parties), rank});
}

std::size_t Hunt::fewest() const { return std::ranges::min(counts_); }

Findings Hunt::finish(std::optional<std::chrono::milliseconds> budget) {
  const Deadline deadline = budget ? Clock::now() + *budget : kNoDeadline;
  // The shells take turns, and what a known cause seems to explain waits until the end.
  std::deque<Lead*> queue;
  for (Lead& lead : leads_) queue.push_back(&lead);
  std::ranges::stable_sort(queue, {}, &Lead::rank);
  std::vector<Worker> workers = make_workers(lab_);
  StatusLine status;
  std::size_t done = 0;
  try {
    in_lanes(workers.size(), [&](unsigned lane) {
      for (std::unique_lock lock(mutex_); !queue.empty() && Clock::now() < deadline;) {
        Lead& lead = *queue.front();
        queue.pop_front();
        status.show(fmt::format("shrinking: {} of {} divergences done", done, leads_.size()));
        lock.unlock();
        const bool waits =
            budget && !lead.presumed_trait && (lead.presumed_trait = presume(workers[lane], lead));
        if (!waits) follow(workers[lane], lead, deadline);
        lock.lock();
        waits ? queue.push_back(&lead) : void(++done);
      }
    });
  } catch (const Interrupted&) {
    // What is shrunk is still worth writing.
  }
  Findings findings{.out_of_time = dropped_ + leads_.size()};
  findings.unsteady = std::ranges::count_if(leads_, &Lead::is_unsteady);
  findings.out_of_time -= findings.unsteady;
  for (std::size_t shell = 1; shell <= counts_.size(); ++shell) add_groups(shell, findings);
  for (const FindingGroup& group : findings.groups) findings.out_of_time -= group.count();
  std::ranges::stable_sort(findings.groups, std::greater(), &FindingGroup::count);
  return findings;
}

void Hunt::follow(Worker& worker, Lead& lead, Deadline deadline) {
  std::optional<Isolated> isolated =
      isolate(worker, lead.test, lead.parties, std::min(deadline, Clock::now() + kLongestShrink));
  const std::lock_guard lock(mutex_);
  // A script that is half shrunk would make a group of its own, so it counts only if nothing better is known.
  if (isolated && !isolated->is_minimal && Clock::now() >= deadline &&
      !isolated_for(lead.parties.suspect).empty())
    return;
  for (const std::size_t shell : {lead.parties.suspect, lead.parties.references[0]}) {
    if (!isolated || shell == 0 || !is_suspect(isolated->comparison, shell)) continue;
    lead.culprit = shell;
    lead.isolated = std::move(isolated);
    return;
  }
  lead.is_unsteady = true;
}

std::optional<std::string> Hunt::presume(Worker& worker, const Lead& lead) {
  std::unique_lock lock(mutex_);
  const std::vector<Group> groups = group_by_cause(bodies_of(isolated_for(lead.parties.suspect)));
  lock.unlock();
  for (const Group& group : groups) {
    if (vanishes_without(worker, lead.test, lead.parties, group.trait)) return group.trait;
  }
  return std::nullopt;
}

std::vector<const Hunt::Lead*> Hunt::isolated_for(std::size_t shell) const {
  std::vector<const Lead*> found;
  for (const Lead& lead : leads_) {
    if (lead.culprit == shell) found.push_back(&lead);
  }
  return found;
}

void Hunt::add_groups(std::size_t shell, Findings& findings) {
  const std::vector<const Lead*> isolated = isolated_for(shell);
  std::vector<const Lead*> presumed;
  for (const Lead& lead : leads_) {
    if (lead.parties.suspect == shell && lead.presumed_trait && !lead.isolated && !lead.is_unsteady)
      presumed.push_back(&lead);
  }
  std::size_t number = 0;
  for (const Group& group : group_by_cause(bodies_of(isolated))) {
    const Isolated& simplest = *isolated[group.members[0]]->isolated;
    FindingGroup finding = describe(lab_.options(), simplest, shell);
    finding.cause = printable(group.cause);
    for (const std::size_t member : group.members) {
      finding.cases.push_back(printable(isolated[member]->test.name));
      const std::vector<std::string> lines = printable_lines(isolated[member]->isolated->body);
      const bool is_new = lines != finding.script && std::ranges::count(finding.other_scripts, lines) == 0;
      if (is_new && finding.other_scripts.size() < kOtherScripts) finding.other_scripts.push_back(lines);
    }
    std::erase_if(presumed, [&](const Lead* lead) {
      if (*lead->presumed_trait == group.trait) finding.presumed_cases.push_back(printable(lead->test.name));
      return *lead->presumed_trait == group.trait;
    });
    const std::filesystem::path file = folder_ / fmt::format("{}-{}.sh", finding.shell, ++number);
    finding.file = printable(file.native());
    write_file(file, case_file_of(finding, simplest));
    findings.groups.push_back(std::move(finding));
  }
}

}  // namespace simi::difftest
