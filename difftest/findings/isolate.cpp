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
  Directives& wanted = test.directives;
  wanted.expectations.clear();
  wanted.control_defect.reset();
  std::vector<std::string>& arguments = wanted.arguments ? *wanted.arguments : wanted.arguments.emplace();
  if (test.via() != Via::kArguments) {
    test.replace_script(without_directives(test.script.text));
    return {test};
  }
  if (wanted.home)
    wanted.environment.push_back("HOME=" +
                                 (kWorkingDirectory / std::filesystem::path(*wanted.home)).string());
  wanted.home.reset();
  wanted.candidate_arguments.clear();
  test.policy.controls = {};
  if (wanted.input == test.script.text || wanted.input == "") wanted.input.reset();
  const auto script = std::ranges::find(arguments, test.script.text);
  // What follows the script of -c is $0, and then the parameters.
  arguments.erase(arguments.begin(), script + std::min<std::ptrdiff_t>(2, arguments.end() - script));
  std::vector<Case> ways;
  for (const Via via : {Via::kFile, Via::kCommand, Via::kStdin}) {
    wanted.via = via;
    if (via != Via::kStdin || !wanted.input) ways.push_back(test);
  }
  return ways;
}

// In an image the #! line chooses the shell.
std::string opening_of(const std::string& script, Site site) {
  const bool needs_first_line =
      script.starts_with("#!") && (site.image() != nullptr || !reader::shell_argument_of(script).empty());
  return (needs_first_line ? script.substr(0, script.find('\n')) + '\n' : "") + "#: simi-case 1\n";
}

// All of a list at once, then halves, down to single items.
void thin_out(Divergence& oracle, const auto& list_in) {
  const auto size = [&] {
    Case test = oracle.best_case();
    return std::invoke(list_in, test.directives).size();
  };
  for (std::size_t length = size(); length > 0; length /= 2) {
    for (std::size_t first = 0; first < size();) {
      Case test = oracle.best_case();
      auto& items = std::invoke(list_in, test.directives);
      items.erase(items.begin() + first, items.begin() + std::min(first + length, items.size()));
      if (!oracle.try_world(std::move(test))) first += length;
    }
  }
}

void shrink_world(Divergence& oracle) {
  if (Case alone = oracle.best_case(); alone.script.neighbours) {
    alone.script.neighbours.reset();
    alone.script.path = kScriptFolder / std::filesystem::path(alone.script.path).filename();
    oracle.try_world(std::move(alone));
  }
  thin_out(oracle, &Directives::files);
  thin_out(oracle, &Directives::recorders);
  thin_out(
      oracle, [](Directives & wanted) -> auto& { return *wanted.arguments; });
  thin_out(oracle, &Directives::environment);
  thin_out(oracle, &Directives::rules);
  Case test = oracle.best_case();
  if (!test.is_executed() || (!test.directives.input && test.via() == Via::kFile)) return;
  test.directives.input.reset();
  test.directives.via.reset();
  oracle.try_world(std::move(test));
}

Sighting sight(Worker& worker, const Case& test, const Parties& parties) {
  TimedObservation reference = observe_timed(worker, test, parties.references[0]);
  return sighting_of(std::move(reference), observe_timed(worker, test, parties.suspect));
}

bool agree(const Case& test, const Sighting& seen) {
  return symptom_of(as_compared(test.policy.ignores, seen.reference),
                    as_compared(test.policy.ignores, seen.suspect)) == Symptom();
}

}  // namespace

std::optional<Isolated> isolate(Worker& worker, const Case& test, const Parties& parties, Deadline deadline) {
  const std::string opening = opening_of(test.script.text, worker.lab().options().site);
  for (const Case& way : as_case_files(test)) {
    Case opened = way;
    opened.replace_script(opening + way.script.text);
    Sighting first = sight(worker, opened, parties);
    if (first.reference.ending != Ending::kFinished || first.suspect.ending == Ending::kNotRun ||
        agree(way, first))
      continue;
    const ReduceOptions options{.deadline = deadline, .is_canonical = true};
    Divergence oracle({&worker, 1}, way, opening, way.script.text, parties, std::move(first), options);
    const Reduction reduction = oracle.shrink();
    if (reduction.end == Reduction::End::kInterrupted) throw Interrupted();
    const bool is_minimal = reduction.end == Reduction::End::kFinished;
    if (is_minimal) shrink_world(oracle);
    return Isolated{reduction.script, oracle.best_case(), worker.compare(oracle.best_case()), is_minimal};
  }
  return std::nullopt;
}

bool vanishes_without(Worker& worker, const Case& test, const Parties& parties, const std::string& trait) {
  if (test.via() == Via::kArguments) return false;
  const Script parsed(test.script.text);
  std::vector<Span> commands;
  for (const Trait& found : traits_of(test.script.text, parsed)) {
    if (found.name == trait) commands.push_back(found.command);
  }
  std::ranges::sort(commands, {}, [](Span span) { return std::pair(span.begin, ~span.end); });
  Cut cut;
  for (const Span span : commands) {
    if (cut.empty() || span.begin >= cut.back().span.end) cut.push_back({span, ":"});
  }
  if (cut.empty()) return false;
  Case without = test;
  without.replace_script(Cutter(test.script.text, parsed).apply(cut));
  if (Script(without.script.text).error()) return false;
  const TimedObservation usual = observe_timed(worker, test, parties.references[0]);
  without.directives.timeout = trial_timeout(
      usual.time, test.directives.timeout.value_or(worker.lab().options().timeout), kNoDeadline);
  return agree(test, sight(worker, without, parties));
}

}  // namespace simi::difftest
