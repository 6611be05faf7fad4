#include "difftest/compare/lab.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "difftest/cases/text.h"
#include "difftest/compare/normalizer.h"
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

Observation try_case(Runner& runner, const Case& trial, std::size_t shell,
                     std::chrono::milliseconds timeout) {
  try {
    return runner.run(trial, shell, std::min(timeout, kLongestTrial));
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return not_run(error);
  }
}

void refuse_obstacle(const Observation& seen, const std::string& shell, Site site) {
  const bool is_obstructed = seen.ending == Ending::kNotRun;
  if (is_obstructed ? seen.obstacle == Obstacle::kShell
                    : seen.output.empty() && (seen.status == 126 || seen.status == 127)) {
    throw std::runtime_error(fmt::format(
        "shell {} does not start: {}{}", shell, is_obstructed ? seen.detail : trim(seen.errors),
        site.is_confined() ? "; if it needs files that the sandbox lacks, name them with --expose" : ""));
  }
  if (!is_obstructed) return;
  if (!site.is_confined() || seen.obstacle == Obstacle::kWorld) throw std::runtime_error(seen.detail);
  throw std::runtime_error(fmt::format(
      "cannot make a sandbox ({}), so no script was run. {}{}", seen.detail, kHowToAllowNamespaces,
      site.image() != nullptr ? "" : " Failing that, --no-sandbox runs the scripts unconfined, as you."));
}

std::unique_ptr<Stage> make_stage(const LabOptions& options) {
  std::set<std::string> names;
  for (const ShellSpec& candidate : options.candidates) {
    if (!names.insert(candidate.name).second)
      throw std::runtime_error("two candidates are named " + candidate.name);
  }
  std::vector<SuppliedFile> extras;
  if (const Image* image = options.site.image()) {
    std::ignore = image->emulation();
    extras = image_stage_files(*image, options.directives);
  }
  return std::make_unique<Stage>(options.shells(), options.exposed, options.site, extras);
}

}  // namespace

std::vector<ShellSpec> LabOptions::shells() const {
  std::vector<ShellSpec> all{control};
  all.insert(all.end(), candidates.begin(), candidates.end());
  return all;
}

Lab::Lab(LabOptions options)
    : options_(std::move(options)),
      stage_(make_stage(options_)),
      normalizer_(std::make_unique<Normalizer>(options_.rules)) {
  try_shells();
  if (options_.measures && options_.site.is_confined()) choose_measured_shell();
}

Lab::~Lab() = default;

std::optional<std::size_t> Lab::measured() const { return stage_->measured(); }

// A wrapper may hide simi under any name, so each candidate is asked.
void Lab::choose_measured_shell() {
  Runner runner(*stage_);
  for (std::size_t shell = 1; shell <= options_.candidates.size(); ++shell) {
    stage_->measure(shell);
    if (!runner.run(probe_case(":\n"), shell, options_.timeout).lines.empty()) return;
  }
  stage_->measure(std::nullopt);
}

// Finds the faults of the set-up before they become a verdict on every case. A shell that starts and then
// misbehaves is left to the cases.
void Lab::try_shells() {
  const bool has_recorders = options_.site.is_confined();
  Case trial = probe_case(has_recorders ? "echo started; mount\n" : "echo started\n");
  if (has_recorders) trial.directives.recorders = {{"mount"}};
  Runner runner(*stage_);
  for (const ShellSpec& shell : options_.shells()) {
    const Observation seen = try_case(runner, trial, runs_scripts_.size(), options_.timeout);
    refuse_obstacle(seen, shell.name, options_.site);
    const bool ran = seen.ending == Ending::kFinished && seen.output.starts_with("started\n");
    runs_scripts_.push_back(ran || seen.ending == Ending::kTimedOut);
    if (has_recorders && !shell.command.empty() && ran && !seen.tree.contains(std::string(kCallLog))) {
      fmt::print(stderr,
                 "simi-difftest: warning: {} does not take `mount` from PATH, so it may pass recorders by\n",
                 shell.name);
    }
  }
}

}  // namespace simi::difftest
