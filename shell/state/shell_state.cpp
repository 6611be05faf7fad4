#include "shell/state/shell_state.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>

#include "shell/base/text.h"
#include "shell/sys/fd.h"
#include "shell/sys/files.h"
#include "shell/sys/process.h"
#include "shell/sys/record_reader.h"

namespace simi {
namespace {

constexpr size_t kScratchSize = 4072;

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

// No variable is read only yet, so the assignments here cannot fail.
ShellState::ShellState(const char* const* environment) : pid(::getpid()) {
  scratch.reserve(
      kScratchSize);  // A block that no scope gives back, so that commands need not each fetch one.
  variables.import(environment);
  for (const Predefined& variable : kPredefined) {
    variables.predefine(variable.name, variable.role, variable.value);
  }
  const auto reset = [&](std::string_view variable, std::string_view value) {
    if (variables.value_of(variable) != value) (void)variables.assign(variable, value);
  };
  reset("IFS", Separators::kDefault);
  reset("OPTIND", "1");
  reset("PPID", Decimal(::getppid()));
  reset("SHLVL", Decimal(int64_t{parse_count(variables.value_of("SHLVL")).value_or(0)} + 1));
  variables.set_exported(variables.names().find("SHLVL"), true);
  if (!variables.value_of("HOSTNAME").data()) reset("HOSTNAME", sys::host_name());
  find_working_directory();
  reset("PWD", working_directory);
  variables.set_exported(SymbolRef(variables.names(), "PWD"), true);
  shortcuts = variables.value_of("SIMI_SHORTCUTS") != "off";
  sys::set_read_ahead(shortcuts);
}

// XCU 2.5.3: an inherited PWD is kept if it names this directory, absolutely and without `.` or `..`.
void ShellState::find_working_directory() {
  const std::string_view inherited = variables.value_of("PWD");
  bool is_usable = inherited.starts_with('/');
  for (std::string_view rest = inherited; !rest.empty();) {
    const std::string_view component = take_until(rest, '/');
    is_usable = is_usable && component != "." && component != "..";
  }
  if (Result<std::string> physical = sys::working_directory()) working_directory = std::move(*physical);
  if (!is_usable || inherited == working_directory) return;
  sys::FileStatus named;
  sys::FileStatus actual;
  if (sys::get_status(inherited.data(), named) && sys::get_status(".", actual) &&
      sys::is_same_file(named, actual)) {
    working_directory = inherited;
  }
}

void ShellState::variable_changed(Role role, const Variable& variable) {
  if (role == Role::kIfs) {
    separators.set(variable.value());
  } else if (role == Role::kPath) {
    forget_locations();
  } else if (role == Role::kOptind) {
    getopts = {static_cast<size_t>(std::max(parse_count(variable.value()).value_or(1), 1))};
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
    // Subshells without a process may follow one another within a tick of the clock.
    static uint64_t seedings = 0;
    if (random_state == 0) {
      random_state = next_random(seedings) ^ sys::real_time() ^ uint64_t { 1 } * ::getpid() << 40;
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

[[gnu::noinline]] void ShellState::report(Pieces message) {
  output.flush();
  const bool has_line = line > 0 && !(options.interactive && source_name.data() == name.data());
  const std::string place = has_line ? join({": line ", Decimal(line)}) : std::string();
  write_diagnostic(2, join({source_name, place, ": ", join(message), "\n"}));
}

void ShellState::write_diagnostic(int fd, std::string_view text) const {
  // In a subshell without a process, SIGPIPE would end the parent.
  if (!variables.is_in_transaction() || !sys::is_broken_pipe(fd)) (void)sys::write_all(fd, text);
}

}  // namespace simi
