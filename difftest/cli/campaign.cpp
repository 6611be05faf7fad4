#include "difftest/cli/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <charconv>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/provenance.h"
#include "difftest/compare/known_failures.h"
#include "difftest/compare/list_update.h"
#include "difftest/findings/hunt.h"
#include "difftest/report/evidence.h"
#include "difftest/report/output.h"
#include "difftest/report/reports.h"
#include "difftest/sandbox/job.h"
#include "liveness/cancel.h"

namespace simi::difftest {
namespace {

using Value = const std::string&;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kEnoughDivergences = 20;

class Selection {
 public:
  explicit Selection(const CampaignOptions& options)
      : filters_(options.filters.begin(), options.filters.end()),
        exclusions_(options.exclusions.begin(), options.exclusions.end()) {}

  [[nodiscard]] bool excludes(const Case& test) const { return matches(exclusions_, test); }
  [[nodiscard]] bool takes(const Case& test) const {
    return (filters_.empty() || matches(filters_, test)) && !excludes(test);
  }

  // The cases that it takes, and of those every `step`th from number `first`.
  [[nodiscard]] CaseSource from(CaseSource source, std::size_t first, std::size_t step) const {
    return [=, this, source = std::move(source), index = std::size_t{0}]() mutable -> std::optional<Case> {
      while (std::optional<Case> test = source()) {
        if (liveness::cancelled()) throw Interrupted();
        if (takes(*test) && index++ % step == first) return test;
      }
      return std::nullopt;
    };
  }

 private:
  static bool matches(const std::vector<Pattern>& patterns, const Case& test) {
    return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.found_in(test.name); });
  }

  std::vector<Pattern> filters_;
  std::vector<Pattern> exclusions_;
};

ShellLabel label(const ShellSpec& shell) {
  return {shell.name, shell.command.empty() ? "the image's /bin/sh" : quote_words(shell.command)};
}

// All that is known of a run before its cases are read.
RunInfo outline(const CampaignOptions& options, const CampaignCases& cases) {
  RunInfo run{label(options.lab.control), {}, options.shard, options.shards};
  run.votes = options.lab.votes;
  if (run.votes) run.control = {"majority", "the result that most shells give"};
  for (const ShellSpec& shell : options.lab.candidates) run.candidates.push_back(label(shell));
  run.seeks_findings = !options.findings.empty();
  run.strict = options.strict;
  run.date = today();
  run.options = decisive_options(options.lab);
  run.options.insert(cases.options.begin(), cases.options.end());
  return run;
}

std::size_t find_candidate(const std::vector<ShellSpec>& candidates, const std::string& name,
                           const std::string& option) {
  if (name.empty() && candidates.size() == 1) return 0;
  const auto found = std::ranges::find(candidates, name, &ShellSpec::name);
  if (found != candidates.end()) return found - candidates.begin();
  throw UsageError(option + (name.empty() ? ": with several candidates, write NAME=PATH"
                                          : ": no candidate is named " + name));
}

std::vector<KnownFailures> load_known_failures(const CampaignOptions& options) {
  std::vector<KnownFailures> lists(options.lab.candidates.size());
  for (const auto& [name, path] : options.known_failures)
    lists[find_candidate(options.lab.candidates, name, "--known-failures")].load(path);
  return lists;
}

// A known-failures file that the run writes.
struct WrittenList {
  std::size_t candidate;
  Destination file;
  ListUpdate update;

  void add(const Case& test, const Cell& cell) {
    if (cell.verdict == Verdict::kPass || cell.verdict == Verdict::kControlDefect) update.add_pass(test.name);
    if (cell.can_be_listed())
      update.add_failure(test, cell.verdict, cell.is_known() ? cell.known_reason : cell.columns());
  }

  void write(const RunInfo& run, const std::optional<Findings>& findings) {
    std::map<std::string, std::string> causes;
    for (const FindingGroup& group : findings ? findings->groups : std::vector<FindingGroup>()) {
      if (group.shell != run.candidates[candidate].name) continue;
      for (const std::string& name : group.cases) causes[name] = group.cause;
    }
    file.publish(update.text(causes), Spool(), "");
  }
};

std::vector<WrittenList> open_written_lists(const CampaignOptions& options) {
  std::vector<WrittenList> lists;
  std::set<std::filesystem::path> files;
  for (const auto& [name, path] : options.lists_to_write) {
    if (path.empty() ||
        !files.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
      throw UsageError("--write-known-failures: each list needs a file of its own");
    lists.push_back({find_candidate(options.lab.candidates, name, "--write-known-failures"),
                     Destination(path), ListUpdate(path)});
  }
  return lists;
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, const CampaignCases& cases)
      : options_(options),
        cases_(cases),
        known_(load_known_failures(options)),
        written_(open_written_lists(options)),
        selection_(options),
        run_(outline(options, cases)),
        coverage_(options.lab.site) {
    survey();
    for (const WrittenList& list : written_) list.update.check_kind();
    for (std::size_t candidate = 0; candidate < known_.size(); ++candidate) {
      run_.options["--known-failures " + run_.candidates[candidate].name] =
          checksum_of(known_[candidate].contents());
      for (const std::string& entry : known_[candidate].ambiguous())
        warn(fmt::format("the known failure {}, so it excuses neither; write the whole name", entry));
    }
  }

  int run() {
    LabOptions lab_options = options_.lab;
    lab_options.measures = options_.reports.needs_coverage() || (may_measure() && executes_);
    const Lab lab(std::move(lab_options));
    const std::optional<std::size_t> measured = lab.measured();
    if (measured) run_.measured = run_.candidates[*measured - 1].name;
    if (options_.reports.shows_provenance()) {
      identify_shells(lab, run_);
      run_.subject = printable(cases_.subject());
    }
    Reports reports(run_, options_.reports);
    if (!options_.evidence.empty()) start_evidence(options_.evidence);
    std::optional<Hunt> hunt;
    if (run_.seeks_findings) hunt.emplace(lab, options_.findings);
    std::size_t index = run_.shard - 1;
    compare_all(
        lab, until_enough(selection_.from(cases_.open(), index, run_.shards)),
        [&](const Case& test, const Comparison& comparison) {
          const CaseRecord record = make_record(index, test, comparison);
          index += run_.shards;
          reports.add(record);
          if (measured) coverage_.add_run(test, comparison.observations[*measured].lines);
          if (!options_.evidence.empty()) write_evidence(options_.evidence, run_, test, comparison, record);
          for (WrittenList& list : written_) list.add(test, record.cells[list.candidate]);
          if (hunt) hunt->add(test, comparison, record);
          has_enough_ = hunt && hunt->fewest() >= kEnoughDivergences;
        },
        [&] { reports.show_progress(); });
    const std::optional<Findings> findings =
        hunt ? std::optional(hunt->finish(options_.budget)) : std::nullopt;
    for (WrittenList& list : written_) list.write(run_, findings);
    const int status = reports.finish(measured ? std::move(coverage_) : Coverage(), findings);
    if (!options_.may_stop_early) warn_of_unmet_entries();
    return status;
  }

 private:
  [[nodiscard]] bool may_measure() const {
    return options_.lab.measures || options_.reports.needs_coverage() || !options_.reports.html.empty();
  }

  // Reads all the cases once, so that a mistake stops the run before it starts and the totals are known.
  void survey() {
    std::set<std::string> names;
    const auto note = [&](const Case& found, bool is_taken) {
      if (liveness::cancelled()) throw Interrupted();
      if (cases_.open_others && !names.insert(found.name).second) return;
      if (!is_taken) run_.left_out.push_back(printable(found.name));
      if (may_measure() && !selection_.excludes(found) && !options_.may_stop_early)
        coverage_.add_found(found);
    };
    for (const CaseSource source = cases_.open(); const std::optional<Case> test = source();) {
      note(*test, selection_.takes(*test));
      if (selection_.takes(*test)) expect(*test);
    }
    if (cases_.notes) run_.notes = cases_.notes();
    if (run_.total == 0) refuse_empty_run();
    if (!cases_.open_others) return;
    for (const CaseSource source = cases_.open_others(); const std::optional<Case> test = source();)
      note(*test, false);
  }

  void expect(const Case& test) {
    ++run_.total;
    executes_ |= test.is_executed();
    // The folders are left out, since they need not be the same on every machine.
    run_.selection =
        checksum_of(run_.selection + std::filesystem::path(test.name).filename().string() + test.script.text);
    for (KnownFailures& list : known_) list.expect(test.name);
    for (WrittenList& list : written_) list.update.earlier().expect(test.name);
    for (const std::string& warning : test.warnings) warn(test.name + ": " + warning);
  }

  [[noreturn]] void refuse_empty_run() const {
    if (!run_.left_out.empty()) throw std::runtime_error("the filters leave no case to run");
    throw std::runtime_error(
        "no cases to run: in a folder, a script must end in .sh or name a shell after #!" +
        (run_.notes.empty() ? "" : "; " + run_.notes[0]));
  }

  [[nodiscard]] CaseSource until_enough(CaseSource source) const {
    if (!options_.may_stop_early) return source;
    return [this, source = std::move(source), end = Clock::now() + *options_.budget / 2,
            is_first = true]() mutable {
      return !std::exchange(is_first, false) && (has_enough_ || Clock::now() >= end) ? std::nullopt
                                                                                     : source();
    };
  }

  CaseRecord make_record(std::size_t index, const Case& test, const Comparison& comparison) {
    CaseRecord record{index, printable(test.name), !test.is_executed(), comparison.observations[0].status};
    for (std::size_t candidate = 0; candidate < known_.size(); ++candidate) {
      Cell cell{comparison.judgements[candidate], printable(known_[candidate].find(test).value_or(""))};
      if (cell.known_reason.empty() && takes_own_mark(cell))
        cell.known_reason = printable(test.policy.known_failure);
      if (cell.can_be_listed() && !excuses(cell.known_reason, cell.verdict)) {
        cell.detail += fmt::format("{}it is a known failure only as {}", cell.detail.empty() ? "" : "; ",
                                   std::exchange(cell.known_reason, {}));
      }
      cell.must_be_conclusive = run_.strict;
      if (!cell.is_clean() && cell.verdict != Verdict::kSkipped)
        cell.reproduce = reproduce(test, options_.lab.candidates[candidate]);
      record.cells.push_back(std::move(cell));
    }
    return record;
  }

  // A suite's `known_failure` does not say whose it is. Unless --known-failures does, it excuses every
  // candidate, and is stale only if there is just one.
  [[nodiscard]] bool takes_own_mark(const Cell& cell) const {
    return std::ranges::none_of(known_, &KnownFailures::has_brush_suite) &&
           (known_.size() == 1 ||
            (cell.verdict != Verdict::kPass && cell.verdict != Verdict::kControlDefect));
  }

  [[nodiscard]] std::string reproduce(const Case& test, const ShellSpec& candidate) const {
    std::vector<std::string> words = cases_.reproduce(test);
    const std::vector<std::string> lab = lab_arguments(options_.lab, candidate);
    words.insert(words.begin() + 1, lab.begin(), lab.end());
    if (run_.strict) words.insert(words.begin() + 1, "--strict");
    words.insert(words.begin(), own_command());
    return quote_words(words);
  }

  // Not a failure: one list may serve runs over different folders.
  void warn_of_unmet_entries() const {
    if (run_.shards > 1 || !options_.filters.empty() || !options_.exclusions.empty()) return;
    for (std::size_t candidate = 0; candidate < known_.size(); ++candidate) {
      const std::vector<std::string> unmet = known_[candidate].unmet();
      if (unmet.empty()) continue;
      warn(fmt::format("{} of the known failures of {} name no case of this run, such as {}", unmet.size(),
                       run_.candidates[candidate].name, unmet[0]));
    }
  }

  const CampaignOptions& options_;
  const CampaignCases& cases_;
  std::vector<KnownFailures> known_;
  std::vector<WrittenList> written_;
  Selection selection_;
  RunInfo run_;
  Coverage coverage_;
  bool executes_ = false;
  std::atomic<bool> has_enough_ = false;
};

void parse_shard(std::string_view text, CampaignOptions& campaign) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw std::runtime_error("write I/N, such as 1/4");
  campaign.shards = parse_integer("N", text.substr(slash + 1), 1, 1'000'000);
  campaign.shard = parse_integer("I", text.substr(0, slash), 1, campaign.shards);
}

std::pair<std::string, std::string> parse_known_failures(Value text) {
  const std::size_t mark = text.find_first_of("=/");
  if (mark == std::string::npos || text[mark] == '/') return {"", text};
  return {text.substr(0, mark), text.substr(mark + 1)};
}

double parse_percent(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  double percent = -1;
  if (std::from_chars(text.begin(), text.end(), percent).ptr == text.end() && percent >= 0 && percent <= 100)
    return percent;
  throw std::runtime_error(fmt::format("PERCENT must be a number from 0 to 100, not '{}'", text));
}

std::function<void(Value)> collect_pattern(std::vector<std::string>& patterns) {
  return [&](Value value) {
    std::ignore = Pattern(value);
    patterns.push_back(value);
  };
}

std::function<void(Value)> store_path(std::string& path) {
  return [&](Value value) {
    if (value.empty() || value.starts_with("--")) throw std::runtime_error("a file name must follow");
    path = value;
  };
}

}  // namespace

void warn(const std::string& text) { fmt::print(stderr, "simi-difftest: warning: {}\n", printable(text)); }

void add_report_options(std::vector<Option>& options, ReportOptions& reports) {
  options.insert(
      options.end(),
      {{"verbose", "", "also list passes, and show how stderr differs",
        [&](Value) { reports.verbose = true; }},
       {"json", "FILE", "write a JSON report; - is standard output", store_path(reports.json)},
       {"junit", "FILE", "write a JUnit XML report", store_path(reports.junit)},
       {"html", "FILE", "write a self-contained page", store_path(reports.html)},
       {"coverage", "FILE", "write the lines that simi ran, in lcov's format", store_path(reports.coverage)},
       {"min-coverage", "PERCENT", "fail if a smaller share of the executable lines ran",
        [&](Value value) { reports.min_coverage = parse_percent(value); }}});
}

void add_campaign_options(std::vector<Option>& options, CampaignOptions& campaign) {
  add_lab_options(options, campaign.lab);
  options.insert(
      options.end(),
      {{"filter", "REGEX", "only the cases whose names match; repeatable", collect_pattern(campaign.filters)},
       {"exclude", "REGEX", "not the cases whose names match; repeatable",
        collect_pattern(campaign.exclusions)},
       {"shard", "I/N", "only part I of N, counted from 1",
        [&](Value value) { parse_shard(value, campaign); }},
       {"known-failures", "NAME=PATH", "a candidate's list, or brush's YAML suites; repeatable",
        [&](Value value) { campaign.known_failures.push_back(parse_known_failures(value)); }},
       {"write-known-failures", "NAME=FILE", "write or update a candidate's list; repeatable",
        [&](Value value) { campaign.lists_to_write.push_back(parse_known_failures(value)); }},
       {"findings", "DIR", "shrink the divergences, group them by cause and write a case for each group",
        store_path(campaign.findings)},
       {"budget", "SECONDS", "the time for shrinking the findings",
        [&](Value value) { campaign.budget = parse_seconds(value); }},
       {"evidence", "DIR", "keep the whole output and tree of what does not pass",
        store_path(campaign.evidence)},
       {"strict", "", "fail unless every case is conclusive", [&](Value) { campaign.strict = true; }}});
  add_report_options(options, campaign.reports);
}

int run_campaign(const CampaignOptions& options, const CampaignCases& cases) {
  if (options.shards > 1 && options.reports.min_coverage)
    throw UsageError("--min-coverage is for the whole run: give the shards --coverage, and this to merge");
  if (options.budget && options.findings.empty()) throw UsageError("--budget is for --findings");
  options.reports.check();
  return Campaign(options, cases).run();
}

}  // namespace simi::difftest
