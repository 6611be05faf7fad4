#include "difftest/compare/lab.h"

#include <fmt/core.h>

#include <set>

#include "difftest/cases/text.h"
#include "difftest/compare/judge.h"
#include "difftest/compare/normalizer.h"
#include "difftest/sandbox/runner.h"

namespace simi::difftest {
namespace {

std::vector<ShellSpec> all_shells(const LabOptions& options) {
  std::vector<ShellSpec> shells{options.control};
  std::set<std::string> names;
  for (const ShellSpec& candidate : options.candidates) {
    if (!names.insert(candidate.name).second)
      throw std::runtime_error("two candidates are named " + candidate.name);
    shells.push_back(candidate);
  }
  return shells;
}

Observation try_shell(Runner& runner, std::size_t shell, bool sandboxed, std::chrono::milliseconds timeout) {
  const Case trial = sandboxed ? Case{.script = "echo started; mount\n", .recorders = {{"mount"}}}
                               : Case{.script = "echo started\n"};
  try {
    return runner.run(trial, shell, timeout);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return {Ending::kNotRun, error.what()};
  }
}

}  // namespace

Lab::Lab(LabOptions options)
    : options_(std::move(options)),
      stage_(std::make_unique<Stage>(all_shells(options_), options_.exposed, options_.sandboxed)),
      normalizer_(std::make_unique<Normalizer>(options_.rules)) {
  try_shells();
}

Lab::~Lab() = default;

// Finds the faults of the set-up before they become a verdict on every case. A shell that starts and then
// misbehaves is left to the cases.
void Lab::try_shells() const {
  constexpr std::chrono::milliseconds kLongestTrial{2000};
  Runner runner(*stage_);
  const std::vector<ShellSpec> shells = all_shells(options_);
  for (std::size_t shell = 0; shell < shells.size(); ++shell) {
    const Observation seen =
        try_shell(runner, shell, options_.sandboxed, std::min(options_.timeout, kLongestTrial));
    const bool not_started = seen.ending == Ending::kNotRun && seen.detail.starts_with("cannot run");
    if (not_started || (seen.output.empty() && (seen.status == 126 || seen.status == 127))) {
      throw std::runtime_error(fmt::format(
          "shell {} does not start: {}{}", shells[shell].name, not_started ? seen.detail : trim(seen.errors),
          options_.sandboxed ? "; if it needs files that the sandbox lacks, name them with --expose" : ""));
    }
    if (seen.ending == Ending::kNotRun) {
      throw std::runtime_error(options_.sandboxed
                                   ? fmt::format("cannot make a sandbox ({}), so no script was run; "
                                                 "--no-sandbox runs them unconfined, as you",
                                                 seen.detail)
                                   : seen.detail);
    }
    const bool ran = seen.ending == Ending::kFinished && seen.output.starts_with("started\n");
    if (options_.sandboxed && ran && !seen.tree.contains(std::string(kCallLog))) {
      fmt::print(stderr,
                 "simi-difftest: warning: {} does not take `mount` from PATH, so it may pass recorders by\n",
                 shells[shell].name);
    }
  }
}

Worker::Worker(const Lab& lab) : lab_(lab), runner_(std::make_unique<Runner>(*lab.stage_)) {}
Worker::~Worker() = default;

Observation Worker::observe(const Case& test, std::size_t shell) {
  Observation seen = runner_->run(test, shell, test.timeout.value_or(lab_.options_.timeout));
  Normalizer(test.rules).apply(seen);
  lab_.normalizer_->apply(seen);
  return seen;
}

Comparison Worker::compare(const Case& test) {
  std::vector<Runs> runs;
  for (const ShellSpec& shell : all_shells(lab_.options_)) {
    runs.emplace_back(shell.name, lab_.options_.confirmations,
                      [this, &test, index = runs.size()] { return observe(test, index); });
  }
  Comparison comparison;
  for (std::size_t shell = 1; shell < runs.size(); ++shell)
    comparison.judgements.push_back(judge(test, runs[0], runs[shell]));
  for (Runs& shell : runs) comparison.observations.push_back(std::move(shell.first()));
  return comparison;
}

}  // namespace simi::difftest
