// Built-ins that tell what a command name stands for.
#include <unistd.h>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/command_search.h"
#include "shell/sys/files.h"

namespace simi::builtins {
namespace {

// Empty if the name leads to nothing that can be run.
std::string executable_path(Shell& shell, std::string_view name, bool uses_default_path) {
  Result<std::string> path = locate_utility(shell, name, uses_default_path);
  if (!path || !sys::may_access(path->c_str(), X_OK) || sys::is_directory(path->c_str())) return {};
  if (path->starts_with('/') || !shell.options.posix) return std::move(*path);
  return join({shell.working_directory, "/", drop(*path, path->starts_with("./") ? 2 : 0)});
}

Outcome describe(Shell& shell, std::string_view name, bool in_words, bool uses_default_path) {
  const SymbolRef symbol(shell.commands.names(), name);
  const CommandEntry& entry = resolve(shell, symbol);
  std::string brief(name);
  std::string meaning;
  if (is_reserved_word(name)) {
    meaning = "a shell keyword";
  } else if (entry.alias) {
    brief = join({"alias ", name, "=", quoted(*entry.alias)});
    meaning = join({"an alias for ", *entry.alias});
  } else if (entry.function) {
    meaning = "a function";
  } else if (entry.builtin) {
    meaning = entry.builtin->is(Builtin::kSpecial) ? "a special shell builtin" : "a shell builtin";
  } else {
    meaning = brief = executable_path(shell, name, uses_default_path);
  }
  if (!meaning.empty()) {
    shell.output.write({in_words ? join({name, " is ", meaning}) : brief, "\n"});
    return kSuccess;
  }
  if (in_words && shell.options.posix) shell.report({name, ": not found"});
  if (in_words && !shell.options.posix) shell.output.write({name, ": not found\n"});
  return kStatusNotFound;
}

}  // namespace

// The executor has dealt with the forms that run a command.
BuiltinResult command(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "pvV"));
  if (line.operands.empty()) return kSuccess;
  return describe(shell, line.operands[0], line.has('V'), line.has('p'));
}

// As in ash, any option asks for the brief form.
BuiltinResult type(Shell& shell, Arguments arguments) {
  const bool has_option = arguments.size() > 1 && arguments[1].starts_with('-');
  Outcome outcome;
  for (const std::string_view name : arguments.subspan(1 + has_option)) {
    outcome.status |= describe(shell, name, !has_option || arguments[1] == "--", false).status;
  }
  return outcome;
}

BuiltinResult hash(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "r"));
  if (line.has('r')) shell.forget_locations();
  if (line.operands.empty()) {
    for (Symbol* name : shell.commands.names().sorted()) {
      if (const std::string* location = remembered_location(shell, name->slot<CommandEntry>())) {
        shell.output.write({*location, "\n"});
      }
    }
  }
  Outcome outcome;
  for (const std::string_view name : line.operands) {
    const SymbolRef symbol(shell.commands.names(), name);
    if (const CommandEntry& entry = resolve(shell, symbol); entry.function || entry.builtin) continue;
    shell.commands.remember_location(symbol, "", 0);
    if (!locate_utility(shell, name)) outcome = complain(shell, arguments, error(name, "not found"));
  }
  return outcome;
}

}  // namespace simi::builtins
