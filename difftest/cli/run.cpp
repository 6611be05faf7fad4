// `simi-difftest run`: compares shells on scripts, or on the corpus and the generated cases.
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "difftest/cases/brush.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/neighbours.h"
#include "difftest/cli/provenance.h"
#include "difftest/cli/registry.h"
#include "difftest/sandbox/image.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(Usage: simi-difftest run [OPTION...] [PATH...]
       simi-difftest run --root IMAGE [OPTION...] [PATH...]

Runs each script in a sandbox under a control shell and each candidate (by default simi and bash), and
compares exit status, standard output and the files left. A PATH is a script, a folder of scripts or a YAML
suite of brush's; without one, the corpus and the quoting-torture cases are run. A script that is found in a
folder runs among its neighbours, in a disposable view of that folder.

With --root, the scripts are those of an image (by default /init) and run in a copy of its root, under its own
shell and simi. IMAGE is a folder, an initramfs or a tar archive.

The presets for --with are autoconf, dracut, initramfs-tools, openrc and rc.common.

Exit status: 1 for a new divergence, a missed expectation, an unstable candidate, a stale known failure, a case
that hung, crashed or could not be run, or a candidate without a conclusive case; 2 if the lab itself failed;
otherwise 0.

Examples:
  simi-difftest run --strict --html report.html scripts/
  simi-difftest run --candidate 'mine=./mysh --posix'
  simi-difftest run --control dash --tree src --with autoconf src/configure
  simi-difftest run --root /boot/initrd.img --with initramfs-tools)";

struct Request {
  std::vector<fs::path> paths;
  std::vector<fs::path> suite_folders;
  std::vector<fs::path> not_suites;  // The other YAML files in them.
  std::string corpus_option;
  fs::path corpus;  // Empty if there are paths.
  bool parse_only = false;
  std::optional<std::string> root;
  std::optional<std::string> tree;
  std::vector<std::string> with;
  std::set<std::string> given;  // The names of the options on the command line.
};

// The corpus's cases are named from its top, so that the names are the same wherever it is installed.
CaseSource default_cases(const Request& request) {
  std::vector<CaseSource> sources{cases_in({request.corpus}, {.parse_only = request.parse_only})};
  for (const BuiltinCases& builtin : Registered<BuiltinCases>::all()) sources.push_back(builtin.open());
  return [&request, source = concatenate(std::move(sources))] {
    std::optional<Case> test = source();
    if (!test) return test;
    if (!test->script.origin.empty()) test->name = fs::path(test->name).lexically_relative(request.corpus);
    if (request.parse_only) test->parse_only();
    return test;
  };
}

std::vector<std::string> arguments_for(const Request& request, const Case& test) {
  std::vector<std::string> words{"run"};
  if (request.parse_only ||
      (!test.is_executed() && !request.paths.empty() && !has_case_marker(test.script.text)))
    words.emplace_back("--parse-only");
  if (request.root) words.insert(words.end(), {"--root", *request.root});
  if (const auto& neighbours = test.script.neighbours)
    words.insert(words.end(), {"--tree", neighbours->folder});
  for (const std::string& name : request.with) words.insert(words.end(), {"--with", name});
  if (!request.corpus_option.empty()) words.insert(words.end(), {"--corpus", request.corpus_option});
  if (request.paths.empty() || is_brush_suite(test.script.origin))
    words.insert(words.end(), {"--filter", Pattern::exactly(test.name)});
  if (!request.paths.empty())
    words.push_back(test.script.origin.starts_with('-') ? "./" + test.script.origin : test.script.origin);
  return words;
}

// The corpus's lists say how the default candidates run under the default control, and hold for nothing else.
void add_corpus_known_failures(const fs::path& corpus, const LabOptions& defaults,
                               CampaignOptions& campaign) {
  if (campaign.lab.votes || campaign.lab.control.command != defaults.control.command) return;
  for (const ShellSpec& candidate : campaign.lab.candidates) {
    const auto usual = std::ranges::find(defaults.candidates, candidate.command, &ShellSpec::command);
    if (usual == defaults.candidates.end()) continue;
    const fs::path list = corpus / "known-failures" / (usual->name + ".txt");
    if (fs::exists(list)) campaign.known_failures.emplace_back(candidate.name, list);
  }
}

// A later file wins over an earlier one.
Reading read_with(const Request& request) {
  Reading all;
  for (const std::string& name : request.with) {
    Reading later = load_directives(find_directives(name), request.root ? "/" : kWorkingDirectory);
    if (request.root && std::exchange(later.directives.path, std::nullopt))
      later.warnings.push_back(name +
                               ": the directive 'path' is not read: an image's scripts stay where they are");
    all.directives = merge(std::move(later.directives), all.directives);
    all.warnings.insert(all.warnings.end(), later.warnings.begin(), later.warnings.end());
  }
  return all;
}

std::string subject_of(const Request& request) {
  constexpr std::size_t kMostNamed = 5;
  if (request.paths.empty())
    return "the corpus in " + request.corpus.string() + ", and the quoting-torture cases";
  std::string text;
  for (const fs::path& path : std::span(request.paths).first(std::min(request.paths.size(), kMostNamed)))
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                        !request.root && fs::is_directory(path) ? "the folder " : "", path.string());
  if (request.paths.size() > kMostNamed)
    text += fmt::format(" and {} more", request.paths.size() - kMostNamed);
  if (request.tree) text += " in the folder " + *request.tree;
  if (request.root) text += " in the image " + *request.root;
  if (request.root && fs::is_regular_file(*request.root))
    text += fmt::format(" (SHA-256 {})", sha256_of(*request.root));
  if (!request.with.empty()) text += fmt::format(", with {}", fmt::join(request.with, " and "));
  return text;
}

// Names are reduced to what is the same on every machine.
std::map<std::string, std::string> options_of(const Request& request) {
  const auto own_name = [](const std::optional<std::string>& path) {
    return path ? printable(fs::canonical(*path).filename().native()) : "";
  };
  std::string with;
  for (const std::string& name : request.with) with += checksum_of(read_file(find_directives(name)));
  const bool has_folder = !request.root && std::ranges::any_of(request.paths, [](const fs::path& path) {
    return fs::is_directory(path);
  });
  return {{"--root", own_name(request.root)},
          {"--tree", request.tree ? "named"
                     : has_folder ? "found"
                                  : ""},
          {"--with", with},
          {"--parse-only", request.parse_only ? "yes" : ""}};
}

void run_in(const Image& image, Request& request, LabOptions& lab) {
  if (!image.swap().refusal.empty()) throw std::runtime_error(*request.root + ": " + image.swap().refusal);
  if (!image.has("/bin/sh")) throw std::runtime_error(*request.root + ": its /bin/sh leads to no file");
  if (request.paths.empty() && !image.has("/init"))
    throw std::runtime_error(*request.root + " has no /init; name the scripts to run, such as /etc/init.d");
  if (request.paths.empty()) {
    request.paths = {"/init"};
    // Without a machine, these end at a rescue prompt.
    if (request.with.empty() && image.has("/conf/initramfs.conf")) request.with = {"initramfs-tools"};
    if (request.with.empty() && image.has("/lib/dracut-lib.sh")) request.with = {"dracut"};
  }
  if (!request.given.contains("control")) lab.control = {image.shell_name(), {}};
  if (!request.given.contains("candidate")) lab.candidates.resize(1);
  lab.site = Site(image);
  lab.measures = !request.parse_only;
}

std::vector<std::string> notes_on(const Request& request, PassedOver passed_over, const Image* image) {
  std::vector<std::string> notes;
  if (!request.with.empty() && !request.given.contains("with"))
    notes.push_back(fmt::format("run as with --with {}, which made the image", request.with[0]));
  for (const fs::path& file : request.not_suites) passed_over.add("in YAML without 'cases:'", file);
  if (!passed_over.by_reason.empty()) notes.push_back(passed_over.describe());
  if (image != nullptr && !image->swap().left_to_ash.empty())
    notes.push_back(fmt::format("still run in busybox's ash, not in a candidate: {}",
                                fmt::join(image->swap().left_to_ash, ", ")));
  return notes;
}

void parse_request(const std::vector<std::string>& arguments, std::vector<Option> options, Request& request) {
  using Value = const std::string&;
  options.insert(
      options.end(),
      {{"root", "IMAGE", "run the image's scripts in a copy of its own root",
        [&](Value value) { request.root = value; }},
       {"tree", "DIR", "run the named scripts in a disposable view of this folder",
        [&](Value value) { request.tree = value; }},
       {"with", "FILE", "directives for every case, or a preset's name; repeatable",
        [&](Value value) { request.with.push_back(value); }},
       {"suites", "DIR", "run every YAML suite of brush's below this folder; repeatable",
        [&](Value value) { request.suite_folders.emplace_back(value); }},
       {"parse-only", "", "only check the syntax, with SHELL -n", [&](Value) { request.parse_only = true; }},
       {"corpus", "DIR", "where the corpus is, if it is not found",
        [&](Value value) { request.corpus_option = value; }}});
  note_given(options, request.given);
  for (const std::string& path : parse_options(arguments, kUsage, options)) request.paths.emplace_back(path);
  if (request.root && request.given.contains("no-sandbox")) throw UsageError("--root needs the sandbox");
  if (request.root && !request.suite_folders.empty()) throw UsageError("--suites cannot run in a --root");
  if (request.tree && request.root)
    throw UsageError("--tree is not for --root, whose scripts have their image around them");
  if (request.tree && request.paths.empty())
    throw UsageError("--tree: name the scripts in it that are to run");
  for (const fs::path& folder : request.suite_folders) {
    const auto [suites, others] = find_brush_suites(folder);
    request.paths.insert(request.paths.end(), suites.begin(), suites.end());
    request.not_suites.insert(request.not_suites.end(), others.begin(), others.end());
  }
}

int run_main(const std::vector<std::string>& arguments) {
  CampaignOptions campaign;
  Request request;
  std::vector<Option> options;
  add_campaign_options(options, campaign);
  const LabOptions defaults = campaign.lab;
  parse_request(arguments, std::move(options), request);
  // A mistake is told before the wait for a large image.
  campaign.reports.check();
  std::ignore = read_with(request);

  std::optional<Image> image;
  if (request.root) run_in(image.emplace(*request.root, find_simi_initramfs()), request, campaign.lab);
  seat_voters(campaign.lab);
  const Reading with = read_with(request);
  std::ranges::for_each(with.warnings, warn);
  campaign.lab.directives = with.directives;
  if (request.paths.empty()) {
    request.corpus = request.corpus_option.empty()
                         ? find_corpus()
                         : fs::weakly_canonical(fs::absolute(request.corpus_option));
    if (!request.parse_only && campaign.known_failures.empty())
      add_corpus_known_failures(request.corpus, defaults, campaign);
  }
  PassedOver passed_over;
  std::set<std::string> warned;  // The cases are read twice.
  const auto warn_once = [&](const std::string& text) {
    if (warned.insert(text).second) warn(text);
  };
  const SearchOptions search{request.parse_only, image ? &image->root() : nullptr, &passed_over, warn_once};
  Neighbours neighbours(request.paths, request.tree, campaign.lab.site);
  CampaignCases cases{.reproduce = [&](const Case& test) { return arguments_for(request, test); },
                      .notes = [&] { return notes_on(request, passed_over, campaign.lab.site.image()); },
                      .subject = [&] { return subject_of(request); },
                      .options = options_of(request)};
  cases.open = [&]() -> CaseSource {
    return [&, source = request.paths.empty() ? default_cases(request) : cases_in(request.paths, search)] {
      std::optional<Case> test = source();
      if (!test) return test;
      test->directives = merge(std::move(test->directives), with.directives);
      neighbours.settle(*test);
      return test;
    };
  };
  if (image && !request.parse_only)
    cases.open_others = [&] { return cases_in({"/"}, {.parse_only = true, .root = &image->root()}); };
  return run_campaign(campaign, cases);
}

const Registered<Subcommand> kRun({"run", "compare shells on scripts, by default on the corpus", run_main});

}  // namespace
}  // namespace simi::difftest
