// The parts of a script that simi never runs, because a test for the shell stands before them:
// `[ -n "$BASH_VERSION" ] && ...`, `case $0 in *zsh) ...` or `[ "$BASH" ] || return`.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "shell/syntax/script.h"

namespace simi::reader {

class Unreached {
 public:
  Unreached() = default;
  // `lacking` has the offsets of what simi lacks. A condition that tries one with its errors silenced is a
  // test for the shell too.
  explicit Unreached(const Script& script, const std::set<std::size_t>& lacking = {});

  [[nodiscard]] bool holds(std::size_t offset) const;
  // Whether simi leaves the file before it parses so far. A branch that is not taken is parsed all the same.
  [[nodiscard]] bool is_never_parsed(std::size_t offset) const { return offset >= end_; }

 private:
  std::map<std::size_t, std::size_t> spans_;  // The end for each start. None overlap.
  std::size_t end_ = SIZE_MAX;
};

}  // namespace simi::reader
