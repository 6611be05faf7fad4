// Line coverage, as simi-trace and the lab both count it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "recorder/record.h"

namespace simi::recorder {

// The commands that started, by script and line. It needs nothing but the records F and L.
class LineCounts {
 public:
  using Lines = std::map<std::uint32_t, std::uint64_t>;

  // Throws std::length_error past a million frames and lines.
  void add(const Record& record);
  [[nodiscard]] const std::map<std::string, Lines>& files() const { return files_; }

 private:
  std::map<std::string, Lines> files_;
  std::unordered_map<std::uint64_t, Lines*> frames_;  // Null for -c and standard input.
  std::size_t line_count_ = 0;
};

// The lines on which a simple command, a `for` or a `case` begins, in order. Of a command with a syntax
// error, and of all behind it, every line counts that may hold a command.
std::vector<std::uint32_t> executable_lines(const std::string& text);

// One script's part of an lcov tracefile.
std::string lcov_record(const std::string& path,
                        const std::vector<std::pair<std::uint32_t, std::uint64_t>>& counts);

}  // namespace simi::recorder
