#include "shell/main/builtin_table.h"

#include "shell/builtins/builtins.h"
#include "shell/interactive/history_builtins.h"

namespace simi {
namespace {

using enum Builtin::Trait;

constexpr Builtin kBuiltins[] = {
    {".", kSpecial | kRunsCommands, builtins::dot},
    {":", kSpecial, builtins::succeed},
    {"[", 0, builtins::test},
    {"[[", kConditional, builtins::test},
    {"alias", kDeclares, builtins::alias},
    {"bg", 0, builtins::fg_or_bg},
    {"break", kSpecial, builtins::break_loop},
    {"cd", 0, builtins::cd},
    {"chdir", 0, builtins::cd},
    {"command", kIsCommand, builtins::command},
    {"continue", kSpecial, builtins::continue_loop},
    {"echo", kOnlyWrites, builtins::echo},
    {"eval", kSpecial | kRunsCommands, builtins::eval},
    {"exec", kSpecial | kIsExec, builtins::exec},
    {"exit", kSpecial, builtins::exit},
    {"export", kSpecial | kDeclares, builtins::export_or_readonly},
    {"false", 0, builtins::fail},
    {"fc", kRunsCommands, interactive::fc},
    {"fg", 0, builtins::fg_or_bg},
    {"getopts", 0, builtins::getopts},
    {"hash", 0, builtins::hash},
    {"help", 0, interactive::help},
    {"history", 0, interactive::history},
    {"jobs", 0, builtins::jobs},
    {"kill", 0, builtins::kill},
    {"let", 0, builtins::let},
    {"local", kSpecial | kDeclares, builtins::local},
    {"printf", kOnlyWrites, builtins::printf},
    {"pwd", 0, builtins::pwd},
    {"read", kOnlyReads, builtins::read},
    {"readonly", kSpecial | kDeclares, builtins::export_or_readonly},
    {"return", kSpecial, builtins::return_from},
    {"set", kSpecial, builtins::set},
    {"shift", kSpecial, builtins::shift},
    {"source", kSpecial | kRunsCommands, builtins::dot},
    {"test", 0, builtins::test},
    {"times", kSpecial, builtins::times},
    {"trap", kSpecial, builtins::trap},
    {"true", 0, builtins::succeed},
    {"type", 0, builtins::type},
    {"ulimit", 0, builtins::ulimit},
    {"umask", 0, builtins::umask},
    {"unalias", 0, builtins::unalias},
    {"unset", kSpecial, builtins::unset},
    {"wait", 0, builtins::wait},
};

}  // namespace

std::span<const Builtin> all_builtins() { return kBuiltins; }

}  // namespace simi
