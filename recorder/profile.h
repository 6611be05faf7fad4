// What a record says, summed up: a tree of calls with the costs of each line, the programs, and bad endings.
// Its size depends on the scripts and not on how long they ran. Times are in nanoseconds.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/record.h"

namespace simi::recorder {

// A text that the profile holds once.
using Name = const std::string*;

struct Call;

struct Place {
  const Call* call = nullptr;  // Null for no place.
  std::uint32_t line = 0;      // Zero in an EXIT trap or a prompt.

  auto operator<=>(const Place&) const = default;
};

// A script, a dot file or a function, with all that led to it. The chain goes on through the shells that
// started a script.
struct Call {
  Place from;
  Name function;  // Empty for a file's top level.
  Name file;      // Empty for -c and standard input.

  auto operator<=>(const Call&) const = default;
};

enum class Use : std::uint8_t { kShell, kProgram, kWait };

// Whether the time of this program counts as a wait.
bool is_sleep(std::string_view path);

// Time is booked once: on the shell, on a program, or on a wait. A shell's wait for a child is not booked,
// since the child's time is.
struct Account {
  Place place;
  Use use;
  Name name;  // The built-in (or empty), the program's path, or what was waited for.

  auto operator<=>(const Account&) const = default;
};

struct Cost {
  std::uint64_t count = 0;
  std::uint64_t time = 0;
};

struct ProgramCost {
  std::uint64_t count = 0;
  std::uint64_t own = 0;  // Without the recorded shells that it is or starts.
  std::uint64_t total = 0;
  std::uint64_t cpu = 0;
  std::uint64_t failures = 0;
  std::uint64_t unfinished = 0;  // Runs whose end no record tells.
};

struct Ending {
  enum class How : std::uint8_t { kErrexit, kError, kExit, kKilled, kNever };

  How how;
  bool is_subshell;
  Place place;
  std::uint64_t status;
  Name wait;     // What it was waiting for; empty if it ran.
  Name program;  // The one that it waited for, or else the last that failed; may be empty.
  Place program_place;

  auto operator<=>(const Ending&) const = default;
};

struct Occurrences {
  std::uint64_t count = 0;
  std::uint64_t last_pid = 0;
  std::uint64_t last_time = 0;
};

// What the record is known to lack.
struct Missing {
  std::uint64_t records = 0;  // By the gaps in their numbers.
  std::uint64_t beginnings = 0;
  std::uint64_t ends = 0;
  std::uint64_t frames = 0;
  std::string why_stopped;  // Empty if all was read.
};

class Profile {
 public:
  Profile() = default;
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  Name name(std::string_view text);
  const Call* call(const Call& call) { return &*tree_.insert(call).first; }
  // The memory that it holds, roughly.
  [[nodiscard]] std::size_t bytes() const;

  std::map<Account, Cost> accounts;
  std::map<const Call*, std::uint64_t> calls;
  std::map<Name, ProgramCost> programs;
  std::map<Ending, Occurrences> endings;
  std::uint64_t shells = 0;
  std::uint64_t subshells = 0;
  std::uint64_t first_time = UINT64_MAX;
  std::uint64_t last_time = 0;
  Tally tally;
  Missing missing;

 private:
  std::set<std::string, std::less<>> names_;
  std::size_t name_bytes_ = 0;
  std::set<Call> tree_;
};

// A stretch of one process's life, for timelines.
struct Span {
  Use use;
  std::uint64_t pid;
  std::uint64_t begin;
  std::uint64_t end;
  Name name;    // As in an account, but the script's path for a shell.
  Place place;  // Where it was started.
  bool is_subshell = false;
  bool is_unfinished = false;
};

}  // namespace simi::recorder
