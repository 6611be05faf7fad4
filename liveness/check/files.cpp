#include "liveness/check/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "observer/supervise.h"
#include "script_reader/search.h"
#include "script_reader/text.h"

namespace simi::liveness {
namespace {

constexpr std::size_t kLargestListing = 1 << 30;
constexpr std::chrono::seconds kGitTimeout{120};

// Symbolic links are left out: what they point to is checked under its own name, or is not ours.
Survey check(const std::vector<std::string>& paths, const Scope& scope, bool are_named) {
  Survey survey{scope.rules};
  const auto give_up = [&](const std::string& path, const std::string& reason) {
    scope.excludes(path) ? survey.excluded.push_back(path)
                         : survey.findings.push_back({.path = path, .kind = kUnchecked, .message = reason});
  };
  const auto pass_over = [&](const std::string& reason, const std::string& path) {
    if (reason == reader::kUnreadable) give_up(path, "it cannot be read");
  };
  const auto follows = [&](const reader::FoundScript& script) {
    return script.role != reader::Role::kGuess && !scope.excludes(script.path);
  };
  const reader::SearchOptions options{.links = reader::Links::kSkip,
                                      .takes_named_files = are_named,
                                      .pass_over = pass_over,
                                      .follows = follows};
  for (const reader::FoundScript& script : reader::search(paths, options)) {
    if (script.role == reader::Role::kGuess) continue;
    if (!script.error.empty() || scope.excludes(script.path)) {
      give_up(script.path, script.error);
      continue;
    }
    std::vector<Finding> findings = scan(script.path, reader::with_plain_line_ends(script.text), scope.rules);
    if (findings.empty() || findings.front().kind != kUnchecked) survey.checked.push_back(script.path);
    std::ranges::move(findings, std::back_inserter(survey.findings));
  }
  return survey;
}

std::string git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  const observer::Observation seen = observer::supervise(
      {.argv = arguments}, {.timeout = Timeout(kGitTimeout), .output_limit = kLargestListing});
  if (seen.ending == observer::Ending::kExited && seen.exit == observer::Exit::code(0)) return seen.out.bytes;
  const std::string reason = seen.err.bytes.substr(0, seen.err.bytes.find('\n'));
  throw std::runtime_error(fmt::format("git cannot list the files to check ({}); name them instead",
                                       reason.empty() ? name(seen.ending) : reason));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text)
    shown += std::iscntrl(c) != 0 ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  return shown;
}

Survey check_paths(const std::vector<std::string>& paths, const Scope& scope) {
  return check(paths, scope, true);
}

Survey check_repository(const Scope& scope) {
  const std::string top = git({"rev-parse", "--show-toplevel"});
  std::filesystem::current_path(top.substr(0, top.size() - 1));
  const std::string listing = git({"ls-files", "-z"});
  const std::vector<std::string_view> paths = reader::split(listing, std::string(1, '\0'));
  Survey survey = check({paths.begin(), paths.end()}, scope, false);
  survey.is_whole = true;
  return survey;
}

}  // namespace simi::liveness
