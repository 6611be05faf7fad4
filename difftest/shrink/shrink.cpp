// `simi-difftest shrink`: cuts a diverging script to a few lines that diverge in the same way.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <sstream>

#include "difftest/cases/text.h"
#include "difftest/cli/neighbours.h"
#include "difftest/cli/options.h"
#include "difftest/cli/registry.h"
#include "difftest/compare/lanes.h"
#include "difftest/compare/vote.h"
#include "difftest/report/status_line.h"
#include "difftest/sandbox/job.h"
#include "difftest/shrink/divergence.h"
#include "difftest/shrink/user_command.h"

namespace simi::difftest {
namespace {

using Clock = std::chrono::steady_clock;

// A script that takes longer is not run again just to confirm it: every cut that is taken confirms it.
constexpr std::chrono::milliseconds kQuick{200};

constexpr const char* kUsage = R"(Usage: simi-difftest shrink [OPTION...] SCRIPT
Prints a short script on which the first candidate that diverges on SCRIPT diverges in the same way.
When the budget ends or it is interrupted, it prints the best script so far.
The status is 1 if no candidate diverges on SCRIPT, or if --test fails on it.

Examples:
  simi-difftest shrink --candidate bash long.sh >short.sh
  simi-difftest shrink --candidate bash --tree src src/install.sh)";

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

std::string size_of(const std::string& script) {
  const std::size_t lines = split_lines(script).size();
  return fmt::format("{} line{}, {} bytes", lines, lines == 1 ? "" : "s", script.size());
}

void describe(const std::string& name, const Judgement& judgement) {
  fmt::print(stderr, "{}: {} {}\n", name, name_of(judgement.verdict), judgement.detail);
  for (const Difference& difference : judgement.differences) {
    fmt::print(stderr, "{}:\n", difference.column);
    for (std::string_view line : split_lines(difference.diff)) fmt::print(stderr, "  {}\n", line);
  }
}

// The number of the first candidate that steadily differs from a reference that finishes.
std::optional<std::size_t> diverging_shell(const Comparison& comparison) {
  for (std::size_t shell = 1; shell <= comparison.judgements.size(); ++shell) {
    const Judgement& judgement = comparison.judgements[shell - 1];
    if (judgement.verdict == Verdict::kError) throw std::runtime_error(judgement.detail);
    if (is_suspect(comparison, shell) && std::ranges::count(comparison.references, shell) == 0) return shell;
  }
  return std::nullopt;
}

class Shrinker {
 public:
  Shrinker(const std::string& file, Neighbours& neighbours, LabOptions lab, Deadline deadline)
      : test_(load_case(file)), parts_(separate_directives(test_.script.text)), lab_options_(std::move(lab)) {
    if (!test_.error.empty()) throw std::runtime_error(test_.name + ": " + test_.error);
    neighbours.settle(test_);
    test_.replace_script(parts_.directives + parts_.body);
    test_.directives.expectations.clear();
    test_.directives.control_defect.reset();
    options_ = {.lanes = lab_options_.jobs, .deadline = deadline};
    options_.progress = [this](const std::string& best, std::size_t trials) {
      if (status_.is_due()) status_.show(fmt::format("shrinking: {} after {} trials", size_of(best), trials));
    };
    status_.show("shrinking: " + size_of(parts_.body));
  }

  int by_command(const std::string& command) {
    UserCommand oracle(command, std::filesystem::path(test_.name).filename(), parts_.directives,
                       lab_options_.timeout, options_.deadline);
    if (const std::optional<std::string> objection = oracle.start(parts_.body))
      return refuse("the test " + *objection);
    print(reduce(parts_.body, oracle, options_));
    return 0;
  }

  int by_divergence() {
    const Lab lab(lab_options_);
    std::vector<Worker> workers = make_workers(lab);
    const std::vector<TimedObservation> first = run_all(workers);
    const bool is_quick = std::ranges::max_element(first, {}, &TimedObservation::time)->time < kQuick;
    const Comparison comparison = is_quick ? workers[0].compare(test_) : judge_first_runs(first);
    const std::optional<std::size_t> shell = diverging_shell(comparison);
    if (!shell) {
      status_.clear();
      for (std::size_t i = 0; i < comparison.judgements.size(); ++i)
        describe(name_of_shell(i + 1), comparison.judgements[i]);
      return refuse("no candidate diverges");
    }
    Divergence oracle(workers, test_, parts_.directives, parts_.body, {*shell, comparison.references},
                      sighting_of(first[comparison.references[0]], first[*shell]), options_);
    print(oracle.shrink());
    describe(name_of_shell(*shell),
             judge_once(*shell, oracle.best_sighting().reference, oracle.best_sighting().suspect));
    return 0;
  }

  void print(const Reduction& result) {
    status_.clear();
    const std::string script = parts_.directives + result.script;
    fmt::print("{}{}", script, script.ends_with('\n') ? "" : "\n");
    has_printed_ = true;
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the script to standard output");
    using End = Reduction::End;
    fmt::print(stderr, "{}: from {} to {}\n",
               result.end == End::kFinished    ? "shrunk"
               : result.end == End::kOutOfTime ? "the budget has ended; the best so far"
                                               : "interrupted; the best so far",
               size_of(parts_.body), size_of(result.script));
  }

  // Before any cut, the best script is the one that was given.
  void print_if_nothing_is() {
    if (!has_printed_) print({parts_.body, Reduction::End::kInterrupted});
  }

 private:
  [[nodiscard]] const std::string& name_of_shell(std::size_t shell) const {
    return shell == 0 ? lab_options_.control.name : lab_options_.candidates[shell - 1].name;
  }

  std::vector<TimedObservation> run_all(std::vector<Worker>& workers) const {
    std::vector<TimedObservation> runs(lab_options_.candidates.size() + 1);
    std::atomic<std::size_t> next = lab_options_.votes ? 1 : 0;
    in_lanes(std::min(workers.size(), runs.size()), [&](unsigned lane) {
      for (std::size_t shell = 0; (shell = next++) < runs.size();)
        runs[shell] = observe_timed(workers[lane], test_, shell);
    });
    return runs;
  }

  [[nodiscard]] Comparison judge_first_runs(const std::vector<TimedObservation>& first) const {
    std::vector<Runs> runs;
    runs.reserve(first.size());
    for (const TimedObservation& run : first)
      runs.emplace_back(name_of_shell(runs.size()), 0, [&] { return run.seen; });
    Comparison comparison = judge_all(test_, runs, lab_options_.votes);
    take_observations(runs, comparison);
    return comparison;
  }

  [[nodiscard]] Judgement judge_once(std::size_t shell, const Observation& reference,
                                     const Observation& seen) const {
    Runs control(lab_options_.control.name, 0, [&] { return reference; });
    Runs candidate(name_of_shell(shell), 0, [&] { return seen; });
    return judge(test_, control, candidate);
  }

  int refuse(const std::string& reason) {
    status_.clear();
    fmt::print(stderr, "{}: {}, so there is nothing to shrink\n", printable(test_.name), reason);
    return 1;
  }

  Case test_;
  Parts parts_;
  LabOptions lab_options_;
  ReduceOptions options_;
  StatusLine status_{StatusLine::kAtOnce};
  bool has_printed_ = false;
};

int shrink_main(const std::vector<std::string>& arguments) {
  Deadline deadline = kNoDeadline;
  std::optional<std::string> command;
  std::optional<std::string> tree;
  std::vector<Option> options = {
      {"budget", "SECONDS", "stop after this time, with the best script so far",
       [&](auto& seconds) { deadline = Clock::now() + parse_seconds(seconds); }},
      {"tree", "DIR", "run the script in a disposable view of this folder",
       [&](auto& folder) { tree = folder; }},
      {"test", "COMMAND", "keep a cut if this succeeds on the script's file; it runs outside the sandbox",
       [&](auto& text) { command = text; }}};
  LabOptions lab;
  add_lab_options(options, lab);
  const std::vector<std::string> operands = parse_options(arguments, kUsage, options);
  if (operands.size() != 1) throw UsageError("shrink takes one script");
  seat_voters(lab);
  // Or the script itself would be the command.
  if (command && trim(*command).empty()) throw UsageError("--test: the command is empty");
  Neighbours neighbours({operands.front()}, tree, lab.site);
  Shrinker shrinker(operands.front(), neighbours, std::move(lab), deadline);
  try {
    return command ? shrinker.by_command(*command) : shrinker.by_divergence();
  } catch (const Interrupted&) {
    shrinker.print_if_nothing_is();
    throw;
  }
}

const Registered<Subcommand> kShrink({"shrink", "cut a diverging script to a few lines", shrink_main});

}  // namespace
}  // namespace simi::difftest
