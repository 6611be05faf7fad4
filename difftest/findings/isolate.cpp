#include "difftest/findings/isolate.h"

#include <algorithm>
#include <sstream>

#include "difftest/compare/judge.h"
#include "difftest/sandbox/job.h"
#include "difftest/shrink/cuts.h"
#include "difftest/shrink/traits.h"
#include "script_reader/first_line.h"

namespace simi::difftest {
namespace {

// The world that they describe is in the Case, and is written anew for the small script.
std::string without_directives(const std::string& script) {
  if (!has_case_marker(script)) return script;
  std::string body;
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#:") && !line.starts_with("#|")) body += line + '\n';
  }
  return body;
}

// A test of a suite gives the shell its own arguments; a case file has three ways to hand over a script.
std::vector<Case> as_case_files(Case test) {
  test.expectations.clear();
  test.control_defect.clear();
  if (test.via != Via::kArguments) {
    test.script = without_directives(test.script);
    return {test};
  }
  if (test.home)
    test.environment.push_back("HOME=" + (kWorkingDirectory / std::filesystem::path(*test.home)).string());
  test.home.reset();
  test.candidate_arguments.clear();
  test.controls = {};
  if (test.input == test.script) test.input.clear();
  const auto script = std::ranges::find(test.arguments, test.script);
  // What follows the script of -c is $0, and then the parameters.
  test.arguments.erase(test.arguments.begin(),
                       script + std::min<std::ptrdiff_t>(2, test.arguments.end() - script));
  std::vector<Case> ways;
  for (const Via via : {Via::kFile, Via::kCommand, Via::kStdin}) {
    test.via = via;
    if (via != Via::kStdin || test.input.empty()) ways.push_back(test);
  }
  return ways;
}

std::string opening_of(const Case& test) {
  const bool needs_first_line =
      test.script.starts_with("#!") && (test.in_image || !reader::shell_argument_of(test.script).empty());
  return (needs_first_line ? test.script.substr(0, test.script.find('\n')) + '\n' : "") + "#: simi-case 1\n";
}

// All of a list at once, then halves, down to single items.
template <typename Items>
void thin_out(Divergence& oracle, Items Case::*list) {
  for (std::size_t length = (oracle.best_case().*list).size(); length > 0; length /= 2) {
    for (std::size_t first = 0; first < (oracle.best_case().*list).size();) {
      Case test = oracle.best_case();
      Items& items = test.*list;
      items.erase(items.begin() + first, items.begin() + std::min(first + length, items.size()));
      if (!oracle.try_world(std::move(test))) first += length;
    }
  }
}

void shrink_world(Divergence& oracle) {
  thin_out(oracle, &Case::files);
  thin_out(oracle, &Case::recorders);
  thin_out(oracle, &Case::arguments);
  thin_out(oracle, &Case::environment);
  thin_out(oracle, &Case::rules);
  Case test = oracle.best_case();
  if (test.input.empty() && test.via == Via::kFile) return;
  test.input.clear();
  test.via = Via::kFile;
  oracle.try_world(std::move(test));
}

Sighting sight(Worker& worker, const Case& test, const Parties& parties) {
  TimedObservation reference = observe_timed(worker, test, parties.references[0]);
  return sighting_of(std::move(reference), observe_timed(worker, test, parties.suspect));
}

bool agree(const Case& test, const Sighting& seen) {
  return symptom_of(as_compared(test, seen.reference), as_compared(test, seen.suspect)) == Symptom();
}

}  // namespace

std::optional<Isolated> isolate(Worker& worker, const Case& test, const Parties& parties, Deadline deadline) {
  const std::string opening = opening_of(test);
  for (const Case& way : as_case_files(test)) {
    Case opened = way;
    opened.script = opening + way.script;
    opened.in_image = false;
    Sighting first = sight(worker, opened, parties);
    if (first.reference.ending != Ending::kFinished || first.suspect.ending == Ending::kNotRun ||
        agree(way, first))
      continue;
    const ReduceOptions options{.deadline = deadline, .is_canonical = true};
    Divergence oracle({&worker, 1}, way, opening, way.script, parties, std::move(first), options);
    const Reduction reduction = oracle.shrink();
    if (reduction.end == Reduction::End::kInterrupted) throw Interrupted();
    const bool is_minimal = reduction.end == Reduction::End::kFinished;
    if (is_minimal) shrink_world(oracle);
    return Isolated{reduction.script, oracle.best_case(), worker.compare(oracle.best_case()), is_minimal};
  }
  return std::nullopt;
}

bool vanishes_without(Worker& worker, const Case& test, const Parties& parties, const std::string& trait) {
  if (test.via == Via::kArguments || test.in_image) return false;
  const Script parsed(test.script);
  std::vector<Span> commands;
  for (const Trait& found : traits_of(test.script, parsed)) {
    if (found.name == trait) commands.push_back(found.command);
  }
  std::ranges::sort(commands, {}, [](Span span) { return std::pair(span.begin, ~span.end); });
  Cut cut;
  for (const Span span : commands) {
    if (cut.empty() || span.begin >= cut.back().span.end) cut.push_back({span, ":"});
  }
  if (cut.empty()) return false;
  Case without = test;
  without.script = Cutter(test.script, parsed).apply(cut);
  if (Script(without.script).error()) return false;
  const TimedObservation usual = observe_timed(worker, test, parties.references[0]);
  without.timeout =
      trial_timeout(usual.time, test.timeout.value_or(worker.lab().options().timeout), kNoDeadline);
  return agree(test, sight(worker, without, parties));
}

}  // namespace simi::difftest
