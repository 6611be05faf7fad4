// set and shift, and the options that `set` shares with the command line.
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi {
namespace {

void list_options(Call& call, bool for_people) {
  constexpr size_t kNameWidth = 16;
  for (const OptionName& option : kOptionNames) {
    std::string name(option.name);
    if (name.empty()) continue;
    const bool is_on = call.state.options.*option.member;
    if (for_people) {
      name.resize(kNameWidth, ' ');
      call.output.write({name, is_on ? "on\n" : "off\n"});
    } else {
      call.output.write({is_on ? "set -o " : "set +o ", name, "\n"});
    }
  }
}

void list_variables(Call& call) {
  for (Symbol* name : call.state.scratch.hold_sorted(call.state.variables.names())) {
    const Variable& variable = name->slot<Variable>();
    // Reading a computed variable back in would freeze it.
    if (variable.data && variable.role < Role::kRandom) {
      call.output.write({name->name(), "=", quoted(variable.value()), "\n"});
    }
  }
}

}  // namespace

Result<> take_shell_options(Call& call, Arguments& arguments, ShellOptionsSeen& seen, bool is_command_line) {
  const auto take = [&] { return std::exchange(arguments, arguments.subspan(1))[0]; };
  while (!arguments.empty() && (arguments[0].starts_with('-') || arguments[0].starts_with('+'))) {
    const std::string_view word = take();
    const std::string_view sign = slice(word, 0, 1);
    seen.double_dash = word == "--";
    if (word == "-" && !is_command_line) call.state.options.xtrace = call.state.options.verbose = false;
    if (word == "-" || word == "--") break;
    if (word.starts_with("--")) {
      if (!is_command_line) return error({"illegal option ", abbreviated(word)});
      if (constexpr std::string_view kTrace = "--trace="; word.starts_with(kTrace)) {
        seen.trace = word.data() + kTrace.size();
        continue;
      }
      // ash passes over other shells' long options, such as --norc.
      if (word != "--login") call.report({"warning: ignoring the unknown option ", abbreviated(word)});
      seen.login |= word == "--login";
      continue;
    }
    for (const char& letter : drop(word, 1)) {
      const OptionName* option = find_option(letter);
      if (letter == 'l' && is_command_line) {
        seen.login = true;
      } else if (letter == 'o' && arguments.empty()) {
        list_options(call, sign == "-");
      } else if (letter == 'o') {
        const std::string_view name = take();
        option = find_option(name);
        seen.unknown_name = !option;
        if (!option) return error({"illegal option ", sign, "o ", abbreviated(name)});
      } else if (!option || (!option->name[0] && !is_command_line)) {
        return error({"illegal option ", sign, {&letter, 1}});
      }
      if (option) call.state.options.*option->member = sign == "-" || letter == 'c';
      seen.monitor |= option && option->member == &Options::monitor;
    }
  }
  return {};
}

BuiltinResult builtins::set(Call& call, Arguments arguments) {
  Arguments rest = arguments.subspan(1);
  if (rest.empty()) list_variables(call);
  const Options before = call.state.options;
  ShellOptionsSeen seen{};
  const Result<> taken = take_shell_options(call, rest, seen, false);
  if (!taken && seen.unknown_name && !call.state.options.posix) return call.complain(taken.error());
  SIMI_TRY(taken);
  if (seen.monitor || call.state.options.posix != before.posix) SIMI_TRY(call.gateway.apply_options());
  if (seen.double_dash || !rest.empty()) {
    call.state.parameters.set(rest);
    if (!call.state.options.posix) call.state.getopts = {};
  }
  return kSuccess;
}

BuiltinResult builtins::shift(Call& call, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  const Result<uint32_t> count = operands.empty() ? 1 : parse_large_count(operands[0]);
  SIMI_TRY(count);
  if (*count > call.state.parameters.all().size()) {
    return call.state.options.posix ? call.complain(error("can't shift that many")) : kFailure;
  }
  call.state.parameters.shift(*count);
  if (!call.state.options.posix) call.state.getopts = {};
  return kSuccess;
}

}  // namespace simi
