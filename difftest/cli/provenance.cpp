#include "difftest/cli/provenance.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <ctime>

#include "difftest/cases/text.h"
#include "difftest/sandbox/stage.h"
#include "observer/supervise.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// Empty if the machine lacks the program, or it fails.
std::string output_of(const std::vector<std::string>& command) {
  if (find_program(command[0]).empty()) return {};
  const observer::Observation done =
      observer::supervise({.argv = command}, {.timeout = liveness::Timeout(std::chrono::hours(1))});
  return done.exit == observer::Exit::code(0) ? done.out.bytes : "";
}

// The last that the command names, since `env` or an emulator may stand in front of it.
fs::path program_of(const ShellSpec& shell, Site site) {
  if (shell.command.empty()) return site.image()->root().on_machine("/bin/sh");
  fs::path program;
  for (const std::string& word : shell.command) {
    if (fs::path(word).filename() == "busybox") return find_program(word);
    if (fs::path found = find_program(word); !found.empty()) program = std::move(found);
  }
  return program;
}

std::string version_of(Worker& worker, std::size_t shell, const fs::path& program) {
  constexpr std::size_t kLargestBusybox = 8 << 20;
  static const RE2 kBusybox(R"((BusyBox v\d[ -~]*))", RE2::Latin1);
  static const RE2 kNumbered(R"(\A\s*([^\n]{0,80}\d\.\d[^\n]{0,80}))", RE2::Latin1);
  std::string version;
  const bool may_be_busybox = fs::canonical(program).filename().native().starts_with("busybox") ||
                              program.filename() == "sh" || program.filename() == "ash";
  if (may_be_busybox && RE2::PartialMatch(read_head(program, kLargestBusybox), kBusybox, &version))
    return version;
  if (RE2::PartialMatch(worker.ask(shell, {"--version"}), kNumbered, &version) ||
      RE2::PartialMatch(worker.ask(shell, {"-c", "echo \"$KSH_VERSION\""}), kNumbered, &version))
    return printable(version);
  // dash has no way to tell, but its package has.
  const fs::path real = fs::canonical(program);
  if (real.parent_path() != "/usr/bin" && real.parent_path() != "/bin") return {};
  return printable(output_of(
      {"dpkg-query", "--show", "--showformat=${Package} ${Version} (the package)", "--", real.filename()}));
}

}  // namespace

std::string sha256_of(const fs::path& file) {
  constexpr std::size_t kDigits = 64;
  const std::string line = output_of({"sha256sum", "--", file});
  // It puts a backslash in front if the name has escapes.
  return line.substr(line.starts_with('\\') ? 1 : 0, kDigits);
}

void identify_shells(const Lab& lab, RunInfo& run) {
  const std::vector<ShellSpec> shells = lab.options().shells();
  Worker worker(lab);
  for (std::size_t shell = run.votes ? 1 : 0; shell < shells.size(); ++shell) {
    ShellLabel& label = shell == 0 ? run.control : run.candidates[shell - 1];
    const fs::path program = program_of(shells[shell], lab.options().site);
    label.version = version_of(worker, shell, program);
    label.sha256 = sha256_of(program);
    // The same shell may lie in different places on different machines.
    std::vector<std::string> words{label.sha256};
    for (const std::string& word : shells[shell].command) words.push_back(fs::path(word).filename());
    run.options[shell == 0 ? "--control" : "--candidate " + label.name] = quote_words(words);
  }
}

std::map<std::string, std::string> decisive_options(const LabOptions& lab) {
  std::vector<std::string> rules;
  for (const NormalizingRule& rule : lab.rules) rules.insert(rules.end(), {rule.pattern, rule.replacement});
  return {{"--timeout", fmt::format("{}", lab.timeout.count() / 1000.0)},
          {"--confirm", std::to_string(lab.confirmations)},
          {"--normalize", quote_words(rules)},
          {"--expose", quote_words(lab.exposed)},
          {"--no-sandbox", lab.site.is_confined() ? "" : "yes"}};
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  return fmt::format("{}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
}

}  // namespace simi::difftest
