#include "shell/interactive/command_log.h"

#include "shell/base/text.h"

namespace simi::interactive {
namespace {

constexpr int kDefaultSize = 1000;

int size_limit(Shell& shell) {
  return parse_count(shell.variables.value_of("HISTSIZE")).value_or(kDefaultSize);
}

void report(Shell& shell, const Result<>& result) {
  if (!result) shell.report({result.error().message()});
}

}  // namespace

void CommandLog::follow_variables() {
  const int limit = size_limit(shell_);
  const std::string_view name = limit > 0 ? shell_.variables.value_of("HISTFILE") : "";
  report(shell_, file_.follow(name, shell_.working_directory(), limit, history));
  history.keep_newest(limit);
}

void CommandLog::record(std::string_view command) {
  if (history.add(command)) report(shell_, file_.append_newest(history));
  running = history.end() - 1;
  history.keep_newest(size_limit(shell_));
}

}  // namespace simi::interactive
