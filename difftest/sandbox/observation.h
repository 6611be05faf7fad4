// What one run of one case under one shell was seen to do.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "difftest/cases/directives.h"

namespace simi::difftest {

struct TreeEntry {
  FileType type = FileType::kRegular;
  unsigned mode = 0;
  std::string content;     // A file's bytes, a link's target, or after a real boot a device's numbers.
  bool is_digest = false;  // The file was too large to keep: `content` is its size and a checksum.
  std::string owner;       // After a real boot: USER:GROUP, unless that is root's.

  bool operator==(const TreeEntry&) const = default;
};

using Tree = std::map<std::string, TreeEntry>;  // By absolute path.

enum class Ending : std::uint8_t { kFinished, kTimedOut, kCrashed, kOverflowed, kNotRun };

// What kept a run from taking place.
enum class Obstacle : std::uint8_t {
  kSandbox,  // It could not be made, or broke down.
  kWorld,    // What the case or the image asks for cannot be given.
  kShell,    // Its program could not be started.
};

struct Obstructed : std::runtime_error {
  Obstructed(Obstacle kind, const std::string& what) : std::runtime_error(what), obstacle(kind) {}
  Obstacle obstacle;
};

// What simi ran of one file.
struct LinesRun {
  std::string path;                               // Absolute, in the sandbox.
  std::string text;                               // Empty if the run has removed the file.
  std::map<std::uint32_t, std::uint64_t> counts;  // How many commands started on each line.
};

struct Observation {
  Ending ending = Ending::kNotRun;
  std::string detail;  // For any ending but kFinished, what was seen.
  int status = 0;      // The exit status, or 128 plus a signal's number.
  std::string output;
  std::string errors;
  Tree tree;
  std::string
      starts;  // In an image: the quoted arguments of each start of the shell under test, a line each.
  std::vector<LinesRun> lines;
  Obstacle obstacle = Obstacle::kSandbox;  // For kNotRun.
};

inline Observation not_run(const std::exception& error) {
  const auto* known = dynamic_cast<const Obstructed*>(&error);
  return {.detail = error.what(), .obstacle = known != nullptr ? known->obstacle : Obstacle::kSandbox};
}

}  // namespace simi::difftest
