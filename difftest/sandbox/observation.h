// What one run of one case under one shell was seen to do.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "difftest/cases/case.h"

namespace simi::difftest {

struct TreeEntry {
  FileType type = FileType::kRegular;
  unsigned mode = 0;
  std::string content;     // A file's bytes or a link's target.
  bool is_digest = false;  // The file was too large to keep: `content` is its size and a checksum.

  bool operator==(const TreeEntry&) const = default;
};

using Tree = std::map<std::string, TreeEntry>;  // By absolute path.

enum class Ending : std::uint8_t { kFinished, kTimedOut, kCrashed, kOverflowed, kNotRun };

struct Observation {
  Ending ending = Ending::kNotRun;
  std::string detail;  // For any ending but kFinished, what was seen.
  int status = 0;      // The exit status, or 128 plus a signal's number.
  std::string output;
  std::string errors;
  Tree tree;
};

}  // namespace simi::difftest
