#include <climits>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/sys/files.h"

namespace simi::builtins {
namespace {

// XCU cd, step 8: removes `.`, and `..` with the component before it, which must be a directory.
Result<std::string> canonical(std::string_view base, std::string_view path) {
  std::string result(!path.starts_with('/')                               ? base
                     : path.starts_with("//") && !path.starts_with("///") ? "//"
                                                                          : "/");
  const size_t root = result.starts_with("//") ? 2 : 1;
  bool is_verified = true;  // The working directory may have been removed, and `cd ..` is the way out.
  while (!path.empty()) {
    const std::string_view component = take_until(path, '/');
    if (component == "..") {
      if (sys::FileStatus status; !is_verified) {
        SIMI_TRY(sys::get_status(join({result, "/"}).c_str(), status));
      }
      result.resize(std::max(result.rfind('/'), root));
    } else if (!component.empty() && component != ".") {
      result += join({result.ends_with('/') ? "" : "/", component});
      is_verified = false;
    }
  }
  return result;
}

// XCU cd, steps 3 to 6. `announces` is set if the directory is not where the operand alone would lead.
std::string search_cdpath(Shell& shell, std::string_view operand, bool& announces) {
  std::string_view rest = operand;
  const std::string_view first = take_until(rest, '/');
  std::string_view list = shell.variables.value_of("CDPATH");
  while (!list.empty() && !first.empty() && first != "." && first != "..") {
    const std::string_view directory = take_until(list, ':');
    std::string candidate =
        join({directory, directory.empty() || directory.ends_with('/') ? "" : "/", operand});
    if (!sys::is_directory(candidate.c_str())) continue;
    announces = announces || !directory.empty();
    return candidate;
  }
  return std::string(operand);
}

// Returns the new working directory, or nothing if it cannot be told.
Result<std::string> change_to(const Shell& shell, const std::string& target, bool is_physical) {
  const std::string& here = shell.working_directory;
  if (is_physical || (here.empty() && !target.starts_with('/'))) {
    SIMI_TRY(sys::change_directory(target.empty() ? "." : target.c_str()));
    Result<std::string> physical = sys::working_directory();
    return physical ? std::move(*physical) : std::string();
  }
  Result<std::string> logical = canonical(here, target);
  SIMI_TRY(logical);
  // Step 9: a path too long for the kernel is tried from here.
  SIMI_TRY(sys::change_directory((logical->size() < PATH_MAX ? *logical : target).c_str()));
  return logical;
}

Result<> set_exported(Shell& shell, std::string_view name, std::string_view value) {
  const SymbolRef symbol(shell.variables.names(), name);
  SIMI_TRY(shell.variables.assign(symbol, value));
  shell.variables.set_exported(symbol, true);
  return {};
}

}  // namespace

BuiltinResult cd(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "LPe"));
  bool announces = !line.operands.empty() && line.operands[0] == "-";
  const char* const variable = line.operands.empty() ? "HOME" : announces ? "OLDPWD" : nullptr;
  const std::string_view operand = variable ? shell.variables.value_of(variable) : line.operands[0];
  if (operand.empty() && shell.options.posix) {
    return variable ? error(variable, "not set") : error("the directory's name is empty");
  }

  const bool is_physical = line.prefers('P', 'L');
  Result<std::string> directory = change_to(shell, search_cdpath(shell, operand, announces), is_physical);
  if (!directory) return error(join({"can't cd to ", operand}), directory.error());
  shell.working_directory.swap(*directory);
  if (announces) shell.output.write({shell.working_directory, "\n"});
  SIMI_TRY(set_exported(shell, "OLDPWD", *directory));
  SIMI_TRY(set_exported(shell, "PWD", shell.working_directory));
  if (!shell.working_directory.empty() || !is_physical || !line.has('e')) return kSuccess;
  return complain(shell, arguments, error("cannot tell the new working directory"));
}

BuiltinResult pwd(Shell& shell, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "LP"));
  const bool is_physical = line.prefers('P', 'L') || shell.working_directory.empty();
  const Result<std::string> directory = is_physical ? sys::working_directory() : shell.working_directory;
  if (!directory) {
    return complain(shell, arguments, error("cannot tell the working directory", directory.error()));
  }
  shell.output.write({*directory, "\n"});
  return kSuccess;
}

}  // namespace simi::builtins
