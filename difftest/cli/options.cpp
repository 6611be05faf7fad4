#include "difftest/cli/options.h"

#include <fmt/core.h>
#include <sched.h>

#include <utility>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/cli/locations.h"

namespace simi::difftest {
namespace {

using Value = const std::string&;

ShellSpec default_control() { return {"ash", {"busybox", "ash"}}; }

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// s/REGEX/REPLACEMENT/, with any character that is in neither for the slash.
NormalizingRule parse_rule(const std::string& text) {
  const std::size_t middle = text.size() >= 5 && text[0] == 's' ? text.find(text[1], 2) : std::string::npos;
  if (middle == std::string::npos || text.find(text[1], middle + 1) != text.size() - 1) {
    throw std::runtime_error("write s/REGEX/REPLACEMENT/, with a delimiter that is in neither part");
  }
  NormalizingRule rule{text.substr(2, middle - 2), text.substr(middle + 1, text.size() - middle - 2)};
  std::ignore = Pattern(rule.pattern, rule.replacement);
  return rule;
}

std::string format_rule(const NormalizingRule& rule) {
  constexpr std::string_view kDelimiters = "/|#,!@%~\x01";
  const char delimiter = kDelimiters.at(kDelimiters.find_first_not_of(rule.pattern + rule.replacement));
  return fmt::format("s{0}{1}{0}{2}{0}", delimiter, rule.pattern, rule.replacement);
}

std::string format_shell(const ShellSpec& shell) { return shell.name + '=' + quote_words(shell.command); }

}  // namespace

std::vector<std::string> parse_options(const std::vector<std::string>& arguments, const std::string& usage,
                                       const std::vector<Option>& options) {
  return command_line::parse(
      arguments,
      {usage, options, {"candidate", "confirm",        "control",    "corpus",    "count",      "evidence",
                        "exclude",   "expose",         "filter",     "html",      "jobs",       "json",
                        "junit",     "known-failures", "no-sandbox", "normalize", "parse-only", "print",
                        "seed",      "shard",          "timeout",    "verbose"}});
}

void watch_options(std::vector<Option>& options, const OptionWatcher& watcher) {
  for (Option& option : options) {
    option.apply = [watcher, name = option.name, apply = option.apply](Value value) {
      watcher(name, value);
      apply(value);
    };
  }
}

void note_given(std::vector<Option>& options, std::set<std::string>& given) {
  watch_options(options, [&given](Value name, Value) { given.insert(name); });
}

void seat_voters(LabOptions& lab) {
  if (!lab.votes) return;
  if (lab.has_named_control) lab.candidates.insert(lab.candidates.begin(), lab.control);
  if (lab.candidates.size() < 3) throw UsageError("--vote needs at least three shells, each a --candidate");
  lab.control = lab.candidates[0];
}

void add_comparing_options(std::vector<Option>& options, LabOptions& lab) {
  lab.jobs = usable_cores();
  options.insert(options.end(),
                 {{"confirm", "N", "how often to run again on a difference (3)",
                   [&](Value value) { lab.confirmations = parse_integer("N", value, 1, 1000); }},
                  {"jobs", "N", "runs at a time (one for each core)",
                   [&](Value value) { lab.jobs = parse_integer("N", value, 1, 1024); }},
                  {"normalize", "s/REGEX/TEXT/", "rewrite output and files before comparing; repeatable",
                   [&](Value value) { lab.rules.push_back(parse_rule(value)); }}});
}

void add_lab_options(std::vector<Option>& options, LabOptions& lab) {
  lab.control = default_control();
  lab.candidates = {{"simi", {find_simi()}}, {"bash", {"bash"}}};
  const auto add_candidate = [&lab, first = true](Value value) mutable {
    if (std::exchange(first, false)) lab.candidates.clear();
    lab.candidates.push_back(parse_shell_spec(value));
  };
  options.insert(
      options.end(),
      {{"control", "NAME=COMMAND", "the shell to compare with (ash='busybox ash')",
        [&](Value value) {
          lab.control = parse_shell_spec(value);
          lab.has_named_control = true;
        }},
       {"candidate", "NAME=COMMAND", "a shell to test, in place of the default; repeatable", add_candidate},
       {"vote", "", "no control: of three or more shells, the odd one out is wrong",
        [&](Value) { lab.votes = true; }},
       {"timeout", "SECONDS", "for one run of one case (10)",
        [&](Value value) { lab.timeout = parse_seconds(value); }},
       {"expose", "PATH", "show this file or folder read-only in the sandbox; repeatable",
        [&](Value value) { lab.exposed.push_back(value); }},
       {"no-sandbox", "", "run the scripts unconfined, with all your rights",
        [&](Value) { lab.site = Site::unconfined(); }}});
  add_comparing_options(options, lab);
}

std::vector<std::string> lab_arguments(const LabOptions& lab, const ShellSpec& candidate) {
  const LabOptions defaults;
  std::vector<std::string> words;
  const auto add = [&](const char* name, std::string value) {
    words.insert(words.end(), {name, std::move(value)});
  };
  if (lab.votes) {
    words.emplace_back("--vote");
  } else if (lab.site.image() != nullptr ? !lab.control.command.empty()
                                         : format_shell(lab.control) != format_shell(default_control())) {
    add("--control", format_shell(lab.control));
  }
  for (const ShellSpec& shell : lab.votes ? lab.candidates : std::vector{candidate})
    add("--candidate", format_shell(shell));
  if (lab.timeout != defaults.timeout) add("--timeout", fmt::format("{}", lab.timeout.count() / 1000.0));
  if (lab.confirmations != defaults.confirmations) add("--confirm", std::to_string(lab.confirmations));
  for (const NormalizingRule& rule : lab.rules) add("--normalize", format_rule(rule));
  for (const std::string& path : lab.exposed) add("--expose", path);
  if (!lab.site.is_confined()) words.emplace_back("--no-sandbox");
  return words;
}

}  // namespace simi::difftest
