// Built-ins that tell what a command name stands for.
#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"
#include "shell/syntax/lexer.h"

namespace simi::builtins {
namespace {

// Empty if the name leads to nothing. ash also finds a file that cannot be run, and scripts look for their
// libraries in that way: `. "$(command -v lib.sh)"`.
Result<std::string> path_of(Call& call, std::string_view name, bool uses_default_path) {
  const bool is_posix = call.state.options.posix;
  Result<std::string> path = call.gateway.locate_utility(name, uses_default_path);
  if (path.error().code() == EACCES && !is_posix && !uses_default_path)
    path = call.gateway.locate_script(name);
  if (!path) return sys::means_no_file(path.error()) ? Result(std::string()) : error(name, path.error());
  sys::FileStatus status;
  if (!is_posix) {
    const Result<bool> exists = call.gateway.get_status(*path, status);
    SIMI_TRY(exists);
    return *exists ? path : std::string();
  }
  Result<bool> can_run = call.gateway.may_access(*path, sys::Access::kExecute);
  if (can_run.value_or(false)) can_run = call.gateway.get_status(*path, status);
  SIMI_TRY(can_run);
  if (!*can_run || S_ISDIR(status.st_mode)) return std::string();
  if (path->starts_with('/')) return path;
  return join({call.gateway.logical_directory(), "/", drop(*path, path->starts_with("./") ? 2 : 0)});
}

BuiltinResult describe(Call& call, std::string_view name, bool in_words, bool uses_default_path) {
  const CommandEntry& entry = call.gateway.look_up(name);
  std::string brief(name);
  std::string meaning;
  if (is_reserved_word(name)) {
    meaning = "a shell keyword";
  } else if (entry.alias) {
    brief = join({"alias ", name, "=", quoted(*entry.alias)});
    meaning = join({"an alias for ", *entry.alias});
  } else if (entry.function &&
             !(call.state.options.posix && entry.builtin && entry.builtin->is(Builtin::kSpecial))) {
    meaning = "a function";
  } else if (entry.builtin) {
    meaning = entry.builtin->is(Builtin::kSpecial) ? "a special shell builtin" : "a shell builtin";
  } else {
    const Result<std::string> path = path_of(call, name, uses_default_path);
    SIMI_TRY(path);
    meaning = brief = *path;
  }
  if (!meaning.empty()) {
    call.output.write({in_words ? join({name, " is ", meaning}) : brief, "\n"});
    return kSuccess;
  }
  if (in_words && call.state.options.posix) call.report({name, ": not found"});
  if (in_words && !call.state.options.posix) call.output.write({name, ": not found\n"});
  return Outcome(kStatusNotFound);
}

}  // namespace

// The executor has dealt with the forms that run a command.
BuiltinResult command(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "pvV"));
  if (line.operands.empty()) return kSuccess;
  return describe(call, line.operands[0], line.has('V'), line.has('p'));
}

// As in ash, any option asks for the brief form.
BuiltinResult type(Call& call, Arguments arguments) {
  const bool has_option = arguments.size() > 1 && arguments[1].starts_with('-');
  Outcome outcome;
  for (const std::string_view name : arguments.subspan(1 + has_option)) {
    const BuiltinResult described = describe(call, name, !has_option || arguments[1] == "--", false);
    SIMI_TRY(described);
    outcome.status |= (*described).status;
  }
  return outcome;
}

BuiltinResult hash(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "r"));
  if (line.has('r')) call.state.forget_locations();
  if (line.operands.empty()) {
    for (Symbol* name : call.gateway.command_names()) {
      if (const std::string* location = call.state.remembered_location(name->slot<CommandEntry>())) {
        call.output.write(join({*location, "\n"}));
      }
    }
  }
  Outcome outcome;
  for (const std::string_view name : line.operands) {
    if (const CommandEntry& entry = call.gateway.look_up(name); entry.function || entry.builtin) continue;
    const Result<OwnProcess*> process = call.gateway.process();
    SIMI_TRY(process);
    Commands& commands = (*process)->commands();
    commands.set_location(SymbolRef(commands.names(), name), nullptr);
    if (const Result<std::string> path = call.gateway.locate_utility(name); !path) {
      outcome =
          call.complain(error(name, sys::means_no_file(path.error()) ? "not found" : path.error().message()));
    }
  }
  return outcome;
}

}  // namespace simi::builtins
