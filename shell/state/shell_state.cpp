#include "shell/state/shell_state.h"

#include <strings.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/sys/process.h"

namespace simi {
namespace {

constexpr size_t kScratchSize = 2000;

struct Predefined {
  char name[14];
  Role role;
  const char* value;
};

constexpr Predefined kPredefined[] = {
    {"IFS", Role::kIfs, Separators::kDefault},
    {"PATH", Role::kPath, kDefaultPath},
    {"OPTIND", Role::kOptind, "1"},
    {"LC_ALL", Role::kLocale, nullptr},
    {"LC_CTYPE", Role::kLocale, nullptr},
    {"LANG", Role::kLocale, nullptr},
    {"RANDOM", Role::kRandom, nullptr},
    {"LINENO", Role::kLineno, nullptr},
    {"FUNCNAME", Role::kFuncname, nullptr},
    {"EPOCHSECONDS", Role::kEpochSeconds, nullptr},
    {"EPOCHREALTIME", Role::kEpochRealtime, nullptr},
    {"PS1", Role::kNone, "\\w \\$ "},
    {"PS2", Role::kNone, "> "},
    {"PS4", Role::kNone, "+ "},
};

bool names_utf8(std::string_view locale) {
  take_until(locale, '.');
  const std::string_view encoding = take_until(locale, '@');
  if (encoding.size() != 4 && encoding.size() != 5) return false;
  return ::strncasecmp(encoding.data(), encoding.size() == 4 ? "utf8" : "utf-8", encoding.size()) == 0;
}

// SplitMix64.
uint64_t next_random(uint64_t& state) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace

ShellState::ShellState(const char* const* environment) : pid(sys::process_id()) {
  // A block that no scope gives back, so that commands need not each fetch one.
  scratch.reserve(kScratchSize);
  variables.import(environment);
  for (const Predefined& variable : kPredefined) {
    variables.predefine(variable.name, variable.role, variable.value);
  }
  start_with("IFS", Separators::kDefault);
  start_with("OPTIND", "1");
  start_with("PPID", Decimal(sys::parent_id()));
  start_with("SHLVL", Decimal(int64_t{parse_count(variables.value_of("SHLVL")).value_or(0)} + 1), true);
  if (!variables.value_of("HOSTNAME").data()) start_with("HOSTNAME", sys::host_name());
  shortcuts = variables.value_of("SIMI_SHORTCUTS") != "off";
}

// No variable is read only yet, so the assignment cannot fail.
void ShellState::start_with(std::string_view variable, std::string_view value, bool exports) {
  const SymbolRef symbol(variables.names(), variable);
  if (symbol->slot<Variable>().value() != value) (void)variables.assign(symbol, value);
  if (exports) variables.set_exported(symbol, true);
}

void ShellState::variable_changed(Role role, const Variable& variable) {
  if (role == Role::kIfs) {
    separators.set(variable.value());
  } else if (role == Role::kPath) {
    forget_locations();
  } else if (role == Role::kOptind) {
    getopts = {static_cast<uint32_t>(std::max(parse_count(variable.value()).value_or(1), 1))};
  } else if (role == Role::kRandom && variable.data) {
    random_state = static_cast<uint64_t>(parse_integer(variable.value()).value_or(0)) * 2 + 1;
  } else if (role == Role::kLocale) {
    std::string_view locale;
    for (const char* source : {"LC_ALL", "LC_CTYPE", "LANG"}) {
      if (locale.empty()) locale = variables.value_of(source);
    }
    utf8 = names_utf8(locale);
  }
}

void ShellState::compute_variable(Role role, Buffer& value) {
  if (role == Role::kFuncname) return value.append(function_name);
  if (role == Role::kLineno) return value.append(Decimal(line));
  if (role == Role::kRandom) {
    // Two subshells may follow one another within a tick of the clock.
    static uint64_t seedings = 0;
    if (random_state == 0) {
      random_state =
          next_random(seedings) ^ sys::real_time() ^ static_cast<uint64_t>(sys::process_id()) << 40;
    }
    return value.append(Decimal(static_cast<int64_t>(next_random(random_state) >> 49)));
  }
  const int64_t now = sys::real_time();
  value.append(Decimal(now / 1000000));
  if (role == Role::kEpochRealtime) {
    value.push_back('.');
    value.append(drop(Decimal(now % 1000000 + 1000000), 1));
  }
}

}  // namespace simi
