// set and shift, and the options that `set` shares with the command line.
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi {
namespace {

void list_options(Shell& shell, bool for_people) {
  constexpr size_t kNameWidth = 16;
  for (const OptionName& option : kOptionNames) {
    std::string name(option.name);
    if (name.empty()) continue;
    const bool is_on = shell.options.*option.member;
    if (for_people) {
      name.resize(kNameWidth, ' ');
      shell.output.write({name, is_on ? "on\n" : "off\n"});
    } else {
      shell.output.write({is_on ? "set -o " : "set +o ", name, "\n"});
    }
  }
}

void list_variables(Shell& shell) {
  for (Symbol* name : shell.variables.names().sorted()) {
    const Variable& variable = name->slot<Variable>();
    // Reading a computed variable back in would freeze it.
    if (variable.data && variable.role < Role::kRandom) {
      shell.output.write({name->name(), "=", quoted(variable.value()), "\n"});
    }
  }
}

}  // namespace

Result<> take_shell_options(Shell& shell, Arguments& arguments, ShellOptionsSeen& seen,
                            bool is_command_line) {
  const auto take = [&] { return std::exchange(arguments, arguments.subspan(1))[0]; };
  while (!arguments.empty() && (arguments[0].starts_with('-') || arguments[0].starts_with('+'))) {
    const std::string_view word = take();
    const std::string_view sign = slice(word, 0, 1);
    seen.double_dash = word == "--";
    if (word == "-" && !is_command_line) shell.options.xtrace = shell.options.verbose = false;
    if (word == "-" || word == "--") break;
    if (word.starts_with("--")) {
      if (!is_command_line) return error({"illegal option ", abbreviated(word)});
      // ash passes over other shells' long options, such as --norc.
      if (word != "--login") shell.report({"warning: ignoring the unknown option ", abbreviated(word)});
      seen.login |= word == "--login";
      continue;
    }
    for (const char& letter : drop(word, 1)) {
      const OptionName* option = find_option(letter);
      if (letter == 'l' && is_command_line) {
        seen.login = true;
      } else if (letter == 'o' && arguments.empty()) {
        list_options(shell, sign == "-");
      } else if (letter == 'o') {
        const std::string_view name = take();
        option = find_option(name);
        seen.unknown_name = !option;
        if (!option) return error({"illegal option ", sign, "o ", abbreviated(name)});
      } else if (!option || (!option->name[0] && !is_command_line)) {
        return error({"illegal option ", sign, {&letter, 1}});
      }
      if (option) shell.options.*option->member = sign == "-" || letter == 'c';
      seen.monitor |= option && option->member == &Options::monitor;
    }
  }
  return {};
}

BuiltinResult builtins::set(Shell& shell, Arguments arguments) {
  Arguments rest = arguments.subspan(1);
  if (rest.empty()) list_variables(shell);
  const Options before = shell.options;
  ShellOptionsSeen seen{};
  const Result<> taken = take_shell_options(shell, rest, seen, false);
  if (!taken && seen.unknown_name && !shell.options.posix) return complain(shell, arguments, taken.error());
  SIMI_TRY(taken);
  if (seen.monitor || shell.options.posix != before.posix) {
    SIMI_TRY(shell.require_process());
    shell.apply_options();
  }
  if (seen.double_dash || !rest.empty()) {
    shell.parameters.set(rest);
    if (!shell.options.posix) shell.getopts = {};
  }
  return kSuccess;
}

BuiltinResult builtins::shift(Shell& shell, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  const Result<int> count = operands.empty() ? 1 : parse_count_operand(operands[0]);
  SIMI_TRY(count);
  if (static_cast<size_t>(*count) > shell.parameters.all().size()) {
    return shell.options.posix ? complain(shell, arguments, error("can't shift that many")) : kFailure;
  }
  shell.parameters.shift(*count);
  if (!shell.options.posix) shell.getopts = {};
  return kSuccess;
}

}  // namespace simi
