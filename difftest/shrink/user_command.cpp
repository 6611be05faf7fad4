#include "difftest/shrink/user_command.h"

#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/sandbox/job.h"
#include "observer/supervise.h"
#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;

bool uses_its_argument(const std::string& command) {
  struct Finder final : Visitor {
    bool visit(const WordPart& part) override {
      const WordPart& used = part.kind == PartKind::kModified ? part.modifier->subject : part;
      found |= (used.kind == PartKind::kPositional && used.number == 1) || used.is_special('@') ||
               used.is_special('*');
      return true;
    }
    bool found = false;
  } finder;
  const Script parsed(command);
  if (parsed.error()) throw std::runtime_error("--test: " + parsed.error()->message);
  for (const Command* part : parsed.commands()) walk(*part, finder);
  return finder.found;
}

}  // namespace

UserCommand::UserCommand(const std::string& command, std::string file_name, std::string prefix,
                         milliseconds timeout, Deadline deadline)
    : code_(uses_its_argument(command) ? command : std::string(trim(command)) + " \"$1\""),
      file_name_(std::move(file_name)),
      prefix_(std::move(prefix)),
      timeout_(timeout),
      deadline_(deadline) {}

std::optional<std::string> UserCommand::start(const std::string& script) {
  const auto begin = std::chrono::steady_clock::now();
  std::optional<std::string> reason = objection(script, timeout_, 0);
  usual_time_ = std::chrono::ceil<milliseconds>(std::chrono::steady_clock::now() - begin);
  return reason;
}

bool UserCommand::holds(const std::string& script, Likeness /*likeness*/, unsigned lane) {
  const auto timeout = is_hurried ? hurried_timeout : trial_timeout;
  return !objection(script, timeout(usual_time_, timeout_, deadline_), lane);
}

std::optional<std::string> UserCommand::objection(const std::string& script, milliseconds timeout,
                                                  unsigned lane) {
  const fs::path file = fs::path(folder_.path) / std::to_string(lane) / file_name_;
  fs::create_directories(file.parent_path());
  write_file(file, prefix_ + script + (script.ends_with('\n') ? "" : "\n"));
  const observer::Observation seen =
      observer::supervise({.argv = {"/bin/sh", "-c", code_, "sh", file}},
                          {.timeout = liveness::Timeout(timeout), .stop_at_output_limit = false});
  if (seen.ending == observer::Ending::kCancelled) throw Interrupted();
  if (seen.ending != observer::Ending::kExited)
    return fmt::format("did not end in {} s, the --timeout", timeout.count() / 1000.0);
  if (*seen.exit == observer::Exit::code(0)) return std::nullopt;
  const std::string_view said = trim(seen.err.bytes).substr(0, 200);
  return fmt::format("ended with {}{}{}", describe(*seen.exit), said.empty() ? "" : ": ", printable(said));
}

}  // namespace simi::difftest
