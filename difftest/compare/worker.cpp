#include <fmt/core.h>

#include <utility>

#include "difftest/cases/skipping.h"
#include "difftest/cases/text.h"
#include "difftest/compare/lab.h"
#include "difftest/compare/normalizer.h"
#include "difftest/compare/proof.h"
#include "difftest/compare/vote.h"
#include "difftest/sandbox/runner.h"

namespace simi::difftest {

// Says of each agreement on one case whether it proves anything.
class Worker::Appraisal {
 public:
  Appraisal(Worker& worker, const Case& test, Runs& control, std::size_t control_number)
      : worker_(worker), test_(test), control_(control), control_number_(control_number) {}

  void appraise(Judgement& judgement, Runs& candidate, std::size_t shell) {
    const std::vector<Difference> noise = std::exchange(judgement.differences, {});
    judgement.inconclusive =
        test_.is_executed() ? doubt_about_run(candidate, shell) : doubt_about_parse(candidate, shell);
    if (!judgement.inconclusive.empty()) {
      judgement.verdict = Verdict::kInconclusive;
    } else if (!noise.empty() && !has_expectation() &&
               !has_left_something(test_, steady_part(), steady_inquiry())) {
      judgement.verdict = Verdict::kNondeterministic;
      judgement.detail = "all that the control leaves changes when it is run again";
      judgement.differences = noise;
    }
  }

 private:
  [[nodiscard]] bool has_expectation() const { return !test_.directives.expectations.empty(); }

  std::string doubt_about_run(Runs& candidate, std::size_t shell) {
    const bool is_chosen_by_first_line =
        worker_.lab_.options_.site.image() != nullptr && test_.via() == Via::kFile;
    if (is_chosen_by_first_line && !was_started_on(test_, candidate.first())) {
      const std::string& text = test_.script.text;
      return fmt::format("{} never ran it: it begins with {}", candidate.shell(),
                         printable(text.substr(0, text.find('\n'))));
    }
    if (!has_expectation()) {
      if (!doubt_) doubt_ = doubt_about(test_, control_.first(), inquiry_);
      return *doubt_;
    }
    // A program that does nothing meets `expect status 0`.
    if (worker_.lab_.runs_scripts_[shell] || has_left_something(test_, candidate.first(), inquiry_))
      return {};
    return fmt::format("{} left no output and no change, and it does not run `echo` either",
                       candidate.shell());
  }

  std::string doubt_about_parse(Runs& candidate, std::size_t shell) {
    if (control_.first().status != 0) return "both shells reject it" + last_message_of(control_.first());
    if (worker_.rejects_nonsense(shell)) return {};
    return fmt::format("with -n, {} also accepts a script that no shell can parse", candidate.shell());
  }

  Observation parse() {
    Case parsed{.script = test_.script};
    parsed.parse_only();
    if (parsed.script.neighbours) parsed.script = {test_.script.text, "", test_.script.path};
    return worker_.runner_->run(parsed, control_number_, worker_.timeout_of(test_));
  }

  const Tree& untouched_tree() {
    if (!untouched_) {
      Observation seen =
          worker_.runner_->run(test_, control_number_, worker_.timeout_of(test_), Start::kNothing);
      worker_.normalize(test_, seen);
      untouched_ = std::move(seen.tree);
    }
    return *untouched_;
  }

  Observation steady_part() { return control_.steadiness().noise.steady_part(control_.first()); }

  // A file that the run fills with noise is no change, although it was there before.
  Inquiry steady_inquiry() {
    return {.untouched_tree = [this] {
      Tree tree = untouched_tree();
      const Tree steady = steady_part().tree;
      std::erase_if(tree, [&](const auto& named) {
        return control_.first().tree.contains(named.first) && !steady.contains(named.first);
      });
      return tree;
    }};
  }

  Worker& worker_;
  const Case& test_;
  Runs& control_;
  std::size_t control_number_;
  const Inquiry inquiry_{[this] { return parse(); }, [this] { return untouched_tree(); }};
  std::optional<std::string> doubt_;
  std::optional<Tree> untouched_;
};

Worker::Worker(const Lab& lab) : lab_(lab), runner_(std::make_unique<Runner>(*lab.stage_)) {}
Worker::Worker(Worker&& other) noexcept = default;
Worker::~Worker() = default;

std::vector<Worker> make_workers(const Lab& lab) {
  std::vector<Worker> workers;
  workers.reserve(lab.options().jobs);
  while (workers.size() < lab.options().jobs) workers.emplace_back(lab);
  return workers;
}

std::chrono::milliseconds Worker::timeout_of(const Case& test) const {
  return test.directives.timeout.value_or(lab_.options_.timeout);
}

Observation Worker::observe(const Case& test, std::size_t shell) {
  if (shell == 0 && test.policy.ignores.control) return {Ending::kNotRun, "the case asks for no control"};
  Observation seen = runner_->run(test, shell, timeout_of(test));
  normalize(test, seen);
  return seen;
}

std::string Worker::ask(std::size_t shell, std::vector<std::string> arguments) {
  const Case question{.directives = {.via = Via::kArguments, .arguments = std::move(arguments)}};
  return runner_->run(question, shell, std::chrono::seconds(1), Start::kShellAlone).output;
}

void Worker::normalize(const Case& test, Observation& seen) const {
  drop_names(test.directives.ignored_names, seen.tree);
  Normalizer(test.directives.rules).apply(seen);
  lab_.normalizer_->apply(seen);
}

bool Worker::rejects_nonsense(std::size_t shell) {
  if (!rejects_nonsense_.contains(shell)) {
    Case nonsense = probe_case("if then ) fi\n");
    nonsense.parse_only();
    const Observation seen = runner_->run(nonsense, shell, lab_.options_.timeout);
    rejects_nonsense_[shell] = seen.ending == Ending::kFinished && seen.status != 0;
  }
  return rejects_nonsense_[shell];
}

Comparison Worker::compare(const Case& test) {
  const LabOptions& options = lab_.options_;
  const auto ask_control = [&](const Case& probe) { return runner_->run(probe, 0, options.timeout).output; };
  if (const std::string reason = why_skipped(test, ask_control); !reason.empty()) {
    return {std::vector(options.candidates.size(), Judgement{Verdict::kSkipped, printable(reason)}),
            std::vector(options.candidates.size() + 1, Observation{Ending::kNotRun, "skipped"})};
  }
  std::vector<Runs> runs;
  for (const ShellSpec& shell : options.shells()) {
    runs.emplace_back(shell.name, options.confirmations, [&, index = runs.size()] {
      return index == 0 && options.votes ? Observation() : observe(test, index);
    });
  }
  Comparison comparison = judge_all(test, runs, options.votes);
  Runs& control = runs[comparison.references[0]];
  Appraisal appraisal(*this, test, control, comparison.references[0]);
  for (std::size_t shell = 1; shell < runs.size(); ++shell) {
    Judgement& judgement = comparison.judgements[shell - 1];
    if (judgement.verdict == Verdict::kPass) appraisal.appraise(judgement, runs[shell], shell);
    if (judgement.verdict == Verdict::kUnexpected) judgement.detail += last_message_of(runs[shell].first());
  }
  take_observations(runs, comparison);
  return comparison;
}

}  // namespace simi::difftest
