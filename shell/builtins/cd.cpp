#include <climits>

#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"
#include "shell/exec/own_process.h"

namespace simi::builtins {
namespace {

// XCU cd, step 8: removes `.`, and `..` with the component before it, which must be a directory.
Result<std::string> canonical(OwnProcess& process, std::string_view base, std::string_view path) {
  std::string result(!path.starts_with('/')                               ? base
                     : path.starts_with("//") && !path.starts_with("///") ? "//"
                                                                          : "/");
  const size_t root = result.starts_with("//") ? 2 : 1;
  bool is_verified = true;  // The working directory may have been removed, and `cd ..` is the way out.
  while (!path.empty()) {
    const std::string_view component = take_until(path, '/');
    if (component == "..") {
      if (!is_verified) SIMI_TRY(process.check_directory(result));
      result.resize(std::max(result.rfind('/'), root));
    } else if (!component.empty() && component != ".") {
      result += join({result.ends_with('/') ? "" : "/", component});
      is_verified = false;
    }
  }
  return result;
}

// XCU cd, steps 3 to 6. `announces` is set if the directory is not where the operand alone would lead.
Result<std::string> search_cdpath(Call& call, std::string_view operand, bool& announces) {
  std::string_view rest = operand;
  const std::string_view first = take_until(rest, '/');
  std::string_view list = call.state.variables.value_of("CDPATH");
  while (!list.empty() && !first.empty() && first != "." && first != "..") {
    const std::string_view directory = take_until(list, ':');
    std::string candidate =
        join({directory, directory.empty() || directory.ends_with('/') ? "" : "/", operand});
    sys::FileStatus status;
    const Result<bool> exists = call.gateway.get_status(candidate, status);
    SIMI_TRY(exists);
    if (!*exists || !S_ISDIR(status.st_mode)) continue;
    announces = announces || !directory.empty();
    return candidate;
  }
  return std::string(operand);
}

// Returns the new working directory, or nothing if it cannot be told.
Result<std::string> change_to(Call& call, OwnProcess& process, const std::string& target, bool is_physical) {
  const std::string& here = call.gateway.logical_directory();
  if (is_physical || (here.empty() && !target.starts_with('/'))) {
    SIMI_TRY(process.change_directory(target.empty() ? CString(".") : target));
    Result<std::string> physical = call.gateway.physical_directory();
    return physical ? std::move(*physical) : std::string();
  }
  Result<std::string> logical = canonical(process, here, target);
  SIMI_TRY(logical);
  // Step 9: a path too long for the kernel is tried from here.
  SIMI_TRY(process.change_directory(logical->size() < PATH_MAX ? *logical : target));
  return logical;
}

Result<> set_exported(Call& call, std::string_view name, std::string_view value) {
  const SymbolRef symbol(call.state.variables.names(), name);
  SIMI_TRY(call.state.variables.assign(symbol, value));
  call.state.variables.set_exported(symbol, true);
  return {};
}

// Whether the logical directory still leads here. It may have been renamed or removed.
Result<bool> is_still_here(Gateway& gateway) {
  sys::FileStatus named;
  sys::FileStatus actual;
  Result<bool> exists = gateway.get_status(gateway.logical_directory(), named);
  if (!exists || !*exists) return exists;
  const Result<bool> is_visible = gateway.get_status(".", actual);
  return is_visible ? !*is_visible || sys::is_same_file(named, actual) : is_visible;
}

}  // namespace

BuiltinResult cd(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "LPe"));
  bool announces = !line.operands.empty() && line.operands[0] == "-";
  const char* const variable = line.operands.empty() ? "HOME" : announces ? "OLDPWD" : nullptr;
  const std::string_view operand = variable ? call.state.variables.value_of(variable) : line.operands[0];
  if (operand.empty() && call.state.options.posix) {
    return variable ? error(variable, "not set") : error("the directory's name is empty");
  }

  const bool is_physical = line.prefers('P', 'L');
  const Result<OwnProcess*> process = call.gateway.process();
  SIMI_TRY(process);
  Result<std::string> directory = search_cdpath(call, operand, announces);
  if (directory) directory = change_to(call, **process, *directory, is_physical);
  if (!directory) return error(join({"can't cd to ", operand}), directory.error());
  const std::string old = (*process)->set_logical_directory(*directory);
  if (announces) call.output.write({*directory, "\n"});
  SIMI_TRY(set_exported(call, "OLDPWD", old));
  SIMI_TRY(set_exported(call, "PWD", *directory));
  if (!directory->empty() || !is_physical || !line.has('e')) return kSuccess;
  return call.complain(error("cannot tell the new working directory"));
}

BuiltinResult pwd(Call& call, Arguments arguments) {
  CommandLine line;
  SIMI_TRY(line.parse(arguments, "LP"));
  const std::string& logical = call.gateway.logical_directory();
  const bool is_physical = line.prefers('P', 'L') || logical.empty();
  const Result<bool> is_logical = is_physical ? false : is_still_here(call.gateway);
  SIMI_TRY(is_logical);
  Result<std::string> directory = *is_logical ? logical : call.gateway.physical_directory();
  // As in ash, a directory that has been removed keeps the name that it had.
  if (!directory && !is_physical && !call.state.options.posix) directory = logical;
  if (!directory) {
    return call.complain(error("cannot tell the working directory", directory.error()));
  }
  call.output.write({*directory, "\n"});
  return kSuccess;
}

}  // namespace simi::builtins
