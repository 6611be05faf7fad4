#include "difftest/compare/lab.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "difftest/cases/skipping.h"
#include "difftest/cases/text.h"
#include "difftest/compare/normalizer.h"
#include "difftest/compare/shell_messages.h"
#include "difftest/compare/vote.h"
#include "difftest/sandbox/image_world.h"
#include "difftest/sandbox/runner.h"

namespace simi::difftest {
namespace {

constexpr std::chrono::milliseconds kLongestTrial{2000};
constexpr std::string_view kHowToAllowNamespaces =
    "To allow user namespaces: on Ubuntu 24.04, `sysctl kernel.apparmor_restrict_unprivileged_userns=0`; in "
    "Docker, `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
    "systempaths=unconfined`; elsewhere, `sysctl user.max_user_namespaces=10000` or "
    "`kernel.unprivileged_userns_clone=1`.";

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

std::unique_ptr<Stage> make_stage(const LabOptions& options) {
  if (options.image != nullptr) std::ignore = options.image->emulation();
  return std::make_unique<Stage>(all_shells(options), options.exposed, options.sandboxed, options.image,
                                 options.image != nullptr
                                     ? image_stage_files(*options.image, options.directives)
                                     : std::vector<SuppliedFile>());
}

// In an image it is the #! line that chooses the shell, so the candidate may never have met the script.
bool has_run(const Case& test, const Observation& seen) {
  if (!test.in_image || test.parse_only || test.via != Via::kFile) return true;
  const std::string word = ' ' + quote_word(test.script_path) + ' ';
  return std::ranges::any_of(split_lines(seen.starts), [&](std::string_view start) {
    return fmt::format(" {} ", start).find(word) != std::string::npos;
  });
}

}  // namespace

Lab::Lab(LabOptions options)
    : options_(std::move(options)),
      stage_(make_stage(options_)),
      normalizer_(std::make_unique<Normalizer>(options_.rules)) {
  try_shells();
  if (options_.measures && options_.sandboxed) choose_measured_shell();
}

Lab::~Lab() = default;

std::optional<std::size_t> Lab::measured() const { return stage_->measured(); }

// A wrapper may hide simi under any name, so each candidate is asked.
void Lab::choose_measured_shell() {
  Runner runner(*stage_);
  for (std::size_t shell = 1; shell <= options_.candidates.size(); ++shell) {
    stage_->measure(shell);
    if (!runner.run(Case{.script = ":\n"}, shell, options_.timeout).lines.empty()) return;
  }
  stage_->measure(std::nullopt);
}

// Finds the faults of the set-up before they become a verdict on every case. A shell that starts and then
// misbehaves is left to the cases.
void Lab::try_shells() const {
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
      const bool is_of_image =
          seen.detail.starts_with("the image") || seen.detail.starts_with("cannot supply");
      if (!options_.sandboxed || is_of_image) throw std::runtime_error(seen.detail);
      throw std::runtime_error(fmt::format(
          "cannot make a sandbox ({}), so no script was run. {}{}", seen.detail, kHowToAllowNamespaces,
          options_.image != nullptr ? ""
                                    : " Failing that, --no-sandbox runs the scripts unconfined, as you."));
    }
    const bool ran = seen.ending == Ending::kFinished && seen.output.starts_with("started\n");
    if (options_.sandboxed && !shells[shell].command.empty() && ran &&
        !seen.tree.contains(std::string(kCallLog))) {
      fmt::print(stderr,
                 "simi-difftest: warning: {} does not take `mount` from PATH, so it may pass recorders by\n",
                 shells[shell].name);
    }
  }
}

Worker::Worker(const Lab& lab) : lab_(lab), runner_(std::make_unique<Runner>(*lab.stage_)) {}
Worker::Worker(Worker&& other) noexcept = default;
Worker::~Worker() = default;

std::vector<Worker> make_workers(const Lab& lab) {
  std::vector<Worker> workers;
  workers.reserve(lab.options().jobs);
  while (workers.size() < lab.options().jobs) workers.emplace_back(lab);
  return workers;
}

Observation Worker::observe(const Case& test, std::size_t shell) {
  if (shell == 0 && test.ignores.control) return {Ending::kNotRun, "the case asks for no control"};
  Observation seen = runner_->run(test, shell, test.timeout.value_or(lab_.options_.timeout));
  normalize(test, seen);
  return seen;
}

void Worker::normalize(const Case& test, Observation& seen) const {
  Normalizer(test.rules).apply(seen);
  lab_.normalizer_->apply(seen);
}

std::string Worker::why_inconclusive(const Case& test, const Observation& control) {
  if (test.parse_only || !test.expectations.empty()) return {};
  if (const std::string missing = what_was_missing(control); !missing.empty())
    return fmt::format("under the control it stopped because {} is missing", missing);
  if ((control.status != 0 && !test.ignores.status) || (!control.output.empty() && !test.ignores.output))
    return {};
  Observation before = runner_->run(test, 0, lab_.options_.timeout, Start::kNothing);
  normalize(test, before);
  return before.tree == control.tree ? "under the control it left no output and no change" : "";
}

Comparison Worker::compare(const Case& test) {
  const auto ask_control = [&](const Case& probe) {
    return runner_->run(probe, 0, lab_.options_.timeout).output;
  };
  if (const std::string reason = why_skipped(test, ask_control); !reason.empty()) {
    const std::size_t candidates = lab_.options_.candidates.size();
    return {std::vector(candidates, Judgement{Verdict::kSkipped, printable(reason)}),
            std::vector(candidates + 1, Observation{Ending::kNotRun, "skipped"})};
  }
  std::vector<Runs> runs;
  for (const ShellSpec& shell : all_shells(lab_.options_)) {
    runs.emplace_back(shell.name, lab_.options_.confirmations, [this, &test, index = runs.size()] {
      return index == 0 && lab_.options_.votes ? Observation() : observe(test, index);
    });
  }
  Comparison comparison = judge_all(test, runs, lab_.options_.votes);
  std::optional<std::string> doubt;
  for (std::size_t shell = 1; shell < runs.size(); ++shell) {
    Judgement& judgement = comparison.judgements[shell - 1];
    if (judgement.verdict == Verdict::kUnexpected) {
      if (const std::string missing = what_was_missing(comparison.observations[0]); !missing.empty())
        judgement.detail += fmt::format("; it stopped because {} is missing", missing);
    }
    if (judgement.verdict != Verdict::kPass) continue;
    if (!doubt) doubt = why_inconclusive(test, comparison.observations[0]);
    judgement.inconclusive = has_run(test, comparison.observations[shell])
                                 ? *doubt
                                 : fmt::format("{} never ran it: it begins with {}", runs[shell].shell(),
                                               printable(test.script.substr(0, test.script.find('\n'))));
    if (lab_.options_.strict && !judgement.inconclusive.empty()) judgement.verdict = Verdict::kInconclusive;
  }
  return comparison;
}

}  // namespace simi::difftest
