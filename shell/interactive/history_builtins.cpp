#include "shell/interactive/history_builtins.h"

#include <fcntl.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/interactive/completion.h"
#include "shell/sys/account.h"
#include "shell/sys/process.h"
#include "shell/sys/terminal.h"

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
BuiltinResult run_again(Call& call, CommandLog& log, std::string_view commands) {
  static constinit bool is_running = false;
  if (is_running) return error("a command from the history cannot run another");
  const ScopedValue running(is_running, true);
  (void)call.gateway.write(2, commands);
  log.history.forget_from(log.running);
  log.record(commands);
  return call.gateway.run_string(commands, Position::kInner);
}

BuiltinResult substitute_and_run(Call& call, CommandLog& log, Arguments operands) {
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
  return run_again(call, log, command);
}

}  // namespace

BuiltinResult fc(Call& call, Arguments arguments) {
  SIMI_TRY(call.gateway.process());  // The history belongs to the process.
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
  const std::string_view editor = line.has('e') ? line.value('e') : call.state.variables.value_of("FCEDIT");
  if (!lists && (line.has('s') || editor == "-")) return substitute_and_run(call, log, operands);
  if (operands.size() > 2) return error("too many operands");

  Result<long> from = find_command(log, !operands.empty() ? operands[0] : lists ? "-16" : "-1");
  SIMI_TRY(from);
  Result<long> to = operands.size() == 2 ? find_command(log, operands[1]) : lists ? log.running - 1 : from;
  SIMI_TRY(to);
  if (line.has('r')) std::swap(*from, *to);
  Buffer commands;
  for (long number = *from;; number += *from < *to ? 1 : -1) {
    if (lists && !line.has('n')) commands.append(Decimal(number));
    for (std::string_view rest = log.history[number]; !rest.empty();) {
      if (lists) commands.append("\t");
      commands.append(take_until(rest, '\n'));
      commands.append("\n");
    }
    if (number == *to) break;
  }
  if (lists) {
    call.output.write(commands.view());
    return kSuccess;
  }
  BuiltinResult edited =
      edit_commands(call.gateway, call.state.variables, editor.empty() ? "ed" : editor, commands);
  if (!edited || (*edited).status != 0 || (*edited).jumps()) return edited;
  return run_again(call, log, commands.view());
}

BuiltinResult history(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "c"));
  const Result<int> count = line.operands.empty() ? INT32_MAX : parse_count_operand(line.operands[0]);
  SIMI_TRY(count);
  if (!current_log) return kSuccess;
  SIMI_TRY(call.gateway.process());
  History& list = current_log->history;
  if (line.has('c')) list.keep_newest(0);
  std::string text;
  for (long number = std::max(list.first(), list.end() - *count); number < list.end(); ++number) {
    const Decimal decimal(number);
    const std::string_view digits = decimal;
    text += join({drop("    ", std::min<size_t>(digits.size(), 4)), digits, " ", list[number], "\n"});
  }
  call.output.write(text);
  return kSuccess;
}

BuiltinResult help(Call& call, Arguments /*arguments*/) {
  SIMI_TRY(call.gateway.process());
  const int columns = sys::window_size().columns;
  Matches all;
  for (const Builtin& builtin : call.gateway.builtins()) all.offer(builtin.name);
  call.output.write({"Built-in commands:\n", in_columns(all.names, columns > 0 ? columns : 80)});
  return kSuccess;
}

BuiltinResult edit_commands(Gateway& gateway, Variables& variables, std::string_view editor,
                            Buffer& commands) {
  const std::string_view directory = variables.value_of("TMPDIR");
  const std::string path =
      join({directory.empty() ? "/tmp" : directory, "/simi-fc.", Decimal(sys::real_time())});
  Result<sys::Fd> file = sys::create_private(path.c_str(), O_EXCL);
  if (!file) return error(path, file.error());
  Result<> done = sys::write_all(file->get(), commands.view());
  file->reset();
  Outcome outcome;
  if (done) {
    outcome = gateway.run_string(join({editor, " ", quoted(path)}), Position::kInner);
    SIMI_TRY(gateway.process());  // Otherwise this is the editor's own process, on its way to run a script.
    commands.clear();
    file = sys::open(path.c_str(), O_RDONLY);  // An editor may have put a new file in its place.
    done = file ? sys::read_to_end(file->get(), commands) : file.error();
  }
  // The editor may have removed it.
  if (const Result<> removed = sys::remove_file(path.c_str()); done && removed.error().code() != ENOENT)
    done = removed;
  if (!done) return error(path, done.error());
  return outcome;
}

}  // namespace simi::interactive
