// A profile's costs by line and by function, and the words in which all reports name things.
#pragma once

#include <string>
#include <vector>

#include "recorder/profile.h"

namespace simi::recorder {

struct Row {
  Name file;
  Name function;           // For a line, empty.
  std::uint32_t line = 0;  // For a function, zero.
  std::uint64_t count = 0;
  std::uint64_t own = 0;  // The shell's time and that of the programs started there.
  std::uint64_t waiting = 0;
  std::uint64_t total = 0;  // With that of the functions and scripts that it calls.
  Name dearest = nullptr;   // The built-in, program or wait that cost most.
  std::uint64_t dearest_time = 0;
};

struct Summary {
  explicit Summary(const Profile& profile);

  std::vector<Row> lines;      // By their own time and waiting, the longest first.
  std::vector<Row> functions;  // And files' top levels, by total time.
  std::vector<Row> waits;      // One for each line and thing waited for.
  std::uint64_t shell_time = 0;
  std::uint64_t program_time = 0;
  std::uint64_t waiting_time = 0;
};

// Also true of a `sleep` that needed no process.
bool is_wait(const Account& account);

// These give printable text.
std::string file_text(Name file);
std::string place_text(Name file, std::uint32_t line);
std::string place_text(Place place);
// The place with its function, and then each place that led to it.
std::vector<std::string> chain_text(Place place);
std::string span_text(const Span& span);
std::string duration_text(std::uint64_t nanoseconds);

}  // namespace simi::recorder
