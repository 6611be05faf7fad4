// `simi-difftest shrink`: cuts a diverging script to a few lines that diverge in the same way.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "difftest/cases/text.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/shrink/reduce.h"
#include "difftest/shrink/symptom.h"

namespace simi::difftest {
namespace {

using std::chrono::milliseconds;

constexpr const char* kUsage = R"(Usage: simi-difftest shrink [OPTION...] SCRIPT
Prints a short script on which the first candidate that diverges on SCRIPT diverges in the same way.
The status is 1 if no candidate diverges on SCRIPT.)";

// A case's directives make its world, so they are kept out of the cutting. Its expectations describe the
// whole script, and are dropped.
struct Parts {
  std::string directives;
  std::string body;
};

Parts separate_directives(const std::string& script) {
  if (!has_case_marker(script)) return {.body = script};
  Parts parts;
  bool keep = false;
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    // The marker may follow a byte-order mark.
    const bool is_marker = parts.directives.empty() && has_case_marker(line);
    if (is_marker || line.starts_with("#:")) {
      line.erase(0, line.find("#:"));
      const std::string_view directive = trim(std::string_view(line).substr(2));
      keep = !directive.starts_with("expect") && !directive.starts_with("control-defect");
    } else if (!line.starts_with("#|")) {
      parts.body += line + '\n';
      continue;
    }
    if (keep) parts.directives += line + '\n';
  }
  return parts;
}

// Decides whether another script, in the world of a case, diverges as that case does.
class Trial {
 public:
  Trial(Worker& worker, Case test, std::size_t shell, milliseconds timeout)
      : worker_(worker), test_(std::move(test)), shell_(shell) {
    const auto start = std::chrono::steady_clock::now();
    const Observation control = worker_.observe(test_, 0);
    const auto taken = std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
    const Observation candidate = worker_.observe(test_, shell_);
    symptom_ = symptom_of(control, candidate);
    complaints_ = complaints_of(control);
    // Many cuts make a loop endless, and each would cost the whole timeout.
    if (!symptom_.endings) {
      test_.timeout = std::min(test_.timeout.value_or(timeout), 20 * taken + milliseconds(500));
    }
  }

  // Twice, so that a cut that makes a race is not taken by luck.
  bool operator()(const std::string& script) {
    test_.script = script;
    return diverges_alike() && diverges_alike();
  }

 private:
  bool diverges_alike() {
    const Observation control = worker_.observe(test_, 0);
    // A new complaint means that the cut broke the script, and shells differ most on broken scripts.
    if (control.ending != Ending::kFinished || !std::ranges::includes(complaints_, complaints_of(control))) {
      return false;
    }
    return symptom_of(control, worker_.observe(test_, shell_)) == symptom_;
  }

  Worker& worker_;
  Case test_;
  std::size_t shell_;
  Symptom symptom_;
  std::set<std::string> complaints_;
};

// The number of the first candidate that steadily differs from a control that finishes.
std::optional<std::size_t> diverging_shell(const Comparison& comparison) {
  for (std::size_t i = 0; i < comparison.judgements.size(); ++i) {
    const Verdict verdict = comparison.judgements[i].verdict;
    if (verdict == Verdict::kError) throw std::runtime_error(comparison.judgements[i].detail);
    const bool only_candidate_failed = comparison.observations.at(0).ending == Ending::kFinished &&
                                       comparison.observations.at(i + 1).ending != Ending::kFinished;
    if (verdict == Verdict::kDiverge || only_candidate_failed) return i + 1;
  }
  return std::nullopt;
}

void describe(const std::string& name, const Judgement& judgement) {
  fmt::print(stderr, "{}: {} {}\n", name, name_of(judgement.verdict), judgement.detail);
  for (const Difference& difference : judgement.differences) {
    fmt::print(stderr, "{}:\n", difference.column);
    for (std::string_view line : split_lines(difference.diff)) fmt::print(stderr, "  {}\n", line);
  }
}

int shrink_main(const std::vector<std::string>& arguments) {
  std::vector<Option> options;
  LabOptions lab_options;
  add_lab_options(options, lab_options);
  const std::vector<std::string> operands = parse_options(arguments, kUsage, options);
  if (operands.size() != 1) throw UsageError("shrink takes one script");
  Case test = load_case(operands.front());
  if (!test.error.empty()) throw std::runtime_error(test.name + ": " + test.error);
  const Parts parts = separate_directives(test.script);
  test.script = parts.directives + parts.body;
  test.expectations.clear();
  test.control_defect.clear();

  const Lab lab(lab_options);
  Worker worker(lab);
  const Comparison before = worker.compare(test);
  const std::optional<std::size_t> shell = diverging_shell(before);
  if (!shell) {
    for (std::size_t i = 0; i < before.judgements.size(); ++i) {
      describe(lab_options.candidates[i].name, before.judgements[i]);
    }
    fmt::print(stderr, "{}: no candidate diverges, so there is nothing to shrink\n", printable(test.name));
    return 1;
  }

  Trial trial(worker, test, *shell, lab_options.timeout);
  test.script =
      parts.directives + reduce(parts.body, [&](auto& body) { return trial(parts.directives + body); });
  fmt::print("{}{}", test.script, test.script.ends_with('\n') ? "" : "\n");
  std::fflush(stdout);
  describe(lab_options.candidates[*shell - 1].name, worker.compare(test).judgements[*shell - 1]);
  return 0;
}

const Registered<Subcommand> kShrink({"shrink", "cut a diverging script to a few lines", shrink_main});

}  // namespace
}  // namespace simi::difftest
