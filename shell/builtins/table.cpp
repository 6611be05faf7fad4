#include <algorithm>

#include "shell/builtins/builtins.h"

namespace simi {
namespace {

constexpr uint8_t kSpecial = Builtin::kSpecial;
constexpr uint8_t kContained = Builtin::kContained;

constexpr Builtin kBuiltins[] = {
    {".", kSpecial, builtins::dot},
    {":", kSpecial | kContained, builtins::succeed},
    {"[", kContained, builtins::test},
    {"[[", kContained | Builtin::kConditional, builtins::test},
    {"alias", Builtin::kDeclares, builtins::alias},
    {"bg", 0, builtins::fg_or_bg},
    {"break", kSpecial | kContained, builtins::break_loop},
    {"cd", 0, builtins::cd},
    {"chdir", 0, builtins::cd},
    {"command", kContained | Builtin::kIsCommand, builtins::command},
    {"continue", kSpecial | kContained, builtins::continue_loop},
    {"echo", kContained | Builtin::kOnlyWrites, builtins::echo},
    {"eval", kSpecial | kContained, builtins::eval},
    {"exec", kSpecial | Builtin::kIsExec, builtins::exec},
    {"exit", kSpecial | kContained, builtins::exit},
    {"export", kSpecial | kContained | Builtin::kDeclares, builtins::export_or_readonly},
    {"false", kContained, builtins::fail},
    {"fg", 0, builtins::fg_or_bg},
    {"getopts", kContained, builtins::getopts},
    {"hash", 0, builtins::hash},
    {"jobs", 0, builtins::jobs},
    {"kill", 0, builtins::kill},
    {"let", kContained, builtins::let},
    {"local", kSpecial | kContained | Builtin::kDeclares, builtins::local},
    {"printf", kContained | Builtin::kOnlyWrites, builtins::printf},
    {"pwd", kContained, builtins::pwd},
    {"read", kContained, builtins::read},
    {"readonly", kSpecial | kContained | Builtin::kDeclares, builtins::export_or_readonly},
    {"return", kSpecial | kContained, builtins::return_from},
    {"set", kSpecial | kContained, builtins::set},
    {"shift", kSpecial | kContained, builtins::shift},
    {"source", kSpecial, builtins::dot},
    {"test", kContained, builtins::test},
    {"times", kSpecial, builtins::times},
    {"trap", kSpecial, builtins::trap},
    {"true", kContained, builtins::succeed},
    {"type", kContained, builtins::type},
    {"ulimit", 0, builtins::ulimit},
    {"umask", 0, builtins::umask},
    {"unalias", 0, builtins::unalias},
    {"unset", kSpecial | kContained, builtins::unset},
    {"wait", 0, builtins::wait},
};

}  // namespace

std::span<const Builtin> all_builtins() { return kBuiltins; }

const Builtin* find_builtin(std::string_view name) {
  if (name.empty()) return nullptr;
  const Builtin* builtin =
      std::partition_point(std::begin(kBuiltins), std::end(kBuiltins),
                           [&](const Builtin& other) { return other.name[0] < name[0]; });
  for (; builtin != std::end(kBuiltins) && builtin->name[0] == name[0]; ++builtin) {
    if (name == builtin->name) return builtin;
  }
  return nullptr;
}

Outcome builtins::complain(Shell& shell, Arguments arguments, Error error) {
  shell.report({arguments[0], ": ", error.message()});
  return kFailure;
}

}  // namespace simi
