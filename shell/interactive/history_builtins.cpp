#include "shell/interactive/history_builtins.h"

#include <fcntl.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/source_runner.h"
#include "shell/sys/process.h"
#include "shell/sys/terminal.h"
#include "shell/sys/user.h"

namespace simi::interactive {
namespace {

using builtins::kSuccess;

// The number of the command that an operand of `fc` names. A number beyond the list means its nearest end.
Result<long> find_command(const CommandLog& log, std::string_view operand) {
  const long first = log.history.first();
  const long last = log.running - 1;
  if (const std::optional<int64_t> number = parse_integer(operand)) {
    return static_cast<long>(std::clamp<int64_t>(*number > 0 ? *number : log.running + *number, first, last));
  }
  for (long number = last; number >= first; --number) {
    if (log.history[number].starts_with(operand)) return number;
  }
  return error(operand, "no such command in the history");
}

// XCU fc: the commands take the place of `fc` itself in the history.
BuiltinResult run_again(Shell& shell, CommandLog& log, std::string_view commands) {
  static constinit bool is_running = false;
  if (is_running) return error("a command from the history cannot run another");
  const ScopedValue running(is_running, true);
  (void)sys::write_all(2, commands);
  log.history.forget_from(log.running);
  log.record(commands);
  return run_string(shell, commands, Position::kInner);
}

BuiltinResult substitute_and_run(Shell& shell, CommandLog& log, Arguments operands) {
  const bool substitutes = !operands.empty() && contains(operands[0], '=');
  if (operands.size() > 1U + substitutes) return error("too many operands");
  const Result<long> number = find_command(log, operands.size() > substitutes ? operands.back() : "-1");
  SIMI_TRY(number);
  std::string command = join({log.history[*number], "\n"});
  if (substitutes) {
    std::string_view replacement = operands[0];
    const std::string_view old = take_until(replacement, '=');
    if (const size_t start = std::string_view(command).find(old); start != std::string_view::npos) {
      command.replace(start, old.size(), replacement);
    }
  }
  return run_again(shell, log, command);
}

BuiltinResult fc(Shell& shell, Arguments arguments) {
  // A negative number is an operand, and ends the options.
  size_t options = 1;
  while (options < arguments.size() && parse_integer(arguments[options]).value_or(0) >= 0) ++options;
  CommandLine line;
  SIMI_TRY(line.parse(arguments.first(options), "e:lnrs"));
  const Arguments operands = arguments.subspan(options - line.operands.size());
  const bool lists = line.has('l');
  if (!current_log || current_log->running <= current_log->history.first()) {
    return lists ? BuiltinResult(kSuccess) : error("the history is empty");
  }
  CommandLog& log = *current_log;
  const std::string_view editor = line.has('e') ? line.value('e') : shell.variables.value_of("FCEDIT");
  if (!lists && (line.has('s') || editor == "-")) return substitute_and_run(shell, log, operands);
  if (operands.size() > 2) return error("too many operands");

  Result<long> from = find_command(log, !operands.empty() ? operands[0] : lists ? "-16" : "-1");
  SIMI_TRY(from);
  Result<long> to = operands.size() == 2 ? find_command(log, operands[1]) : lists ? log.running - 1 : from;
  SIMI_TRY(to);
  if (line.has('r')) std::swap(*from, *to);
  Buffer commands;
  Buffer& text = lists ? shell.output.text : commands;
  for (long number = *from;; number += *from < *to ? 1 : -1) {
    if (lists && !line.has('n')) text.append(Decimal(number));
    for (std::string_view rest = log.history[number]; !rest.empty();) {
      if (lists) text.append("\t");
      text.append(take_until(rest, '\n'));
      text.append("\n");
    }
    if (number == *to) break;
  }
  if (lists) return kSuccess;
  const BuiltinResult edited = edit_commands(shell, editor.empty() ? "ed" : editor, commands);
  if (!edited || (*edited).status != 0 || (*edited).jumps()) return edited;
  return run_again(shell, log, commands.view());
}

BuiltinResult history(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "c"));
  const Result<int> count = line.operands.empty() ? INT32_MAX : parse_count_operand(line.operands[0]);
  SIMI_TRY(count);
  if (!current_log) return kSuccess;
  History& list = current_log->history;
  if (line.has('c')) list.keep_newest(0);
  for (long number = std::max(list.first(), list.end() - *count); number < list.end(); ++number) {
    const Decimal decimal(number);
    const std::string_view digits = decimal;
    shell.output.write({drop("    ", std::min<size_t>(digits.size(), 4)), digits, " ", list[number], "\n"});
  }
  return kSuccess;
}

BuiltinResult help(Shell& shell, Arguments /*arguments*/) {
  const int columns = sys::window_size().columns;
  Matches all;
  offer_builtins(all);
  sort_strings(all.names);
  shell.output.write({"Built-in commands:\n", in_columns(all.names, columns > 0 ? columns : 80)});
  return kSuccess;
}

constexpr Builtin kBuiltins[] = {{"fc", 0, fc}, {"help", 0, help}, {"history", 0, history}};

}  // namespace

BuiltinResult edit_commands(Shell& shell, std::string_view editor, Buffer& commands) {
  const std::string_view directory = shell.variables.value_of("TMPDIR");
  const std::string path =
      join({directory.empty() ? "/tmp" : directory, "/simi-fc.", Decimal(sys::real_time())});
  Result<sys::Fd> file = sys::create_private(path.c_str(), O_EXCL);
  if (!file) return error(path, file.error());
  Result<> done = sys::write_all(file->get(), commands.view());
  file->reset();
  Outcome outcome;
  if (done) {
    outcome = run_string(shell, join({editor, " ", quoted(path)}), Position::kInner);
    commands.clear();
    file = sys::open(path.c_str(), O_RDONLY);  // An editor may have put a new file in its place.
    done = file ? sys::read_to_end(file->get(), commands) : file.error();
  }
  if (const Result<> removed = sys::remove_file(path.c_str()); done) done = removed;
  if (!done) return error(path, done.error());
  return outcome;
}

const Builtin* find_any_builtin(std::string_view name) {
  for (const Builtin& builtin : kBuiltins) {
    if (name.starts_with(builtin.name[0]) && name == builtin.name) return &builtin;
  }
  return find_builtin(name);
}

void offer_builtins(Matches& matches) {
  for (const Builtin& builtin : all_builtins()) matches.offer(builtin.name);
  for (const Builtin& builtin : kBuiltins) matches.offer(builtin.name);
}

}  // namespace simi::interactive
