// Cuts that need the values of a run. A copy of the script prints its variables on the way, under both
// shells; the last values on which they agree show where the difference begins.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "difftest/shrink/cuts.h"

namespace simi::difftest {

class Snapshots {
 public:
  enum class Subject : std::uint8_t {
    kLongLoops,    // A loop of many rounds becomes the one round in which the shells part.
    kLoops,        // So does any loop.
    kAssignments,  // A computed value becomes a constant.
  };

  // `text` and `parsed` must outlive this.
  Snapshots(std::string_view text, const Script& parsed, Subject subject);

  [[nodiscard]] bool empty() const { return places_.empty(); }

  // The copy to run.
  [[nodiscard]] std::string script() const;

  // Given what two shells printed for that copy, even if they were stopped.
  [[nodiscard]] std::vector<Cut> cuts(std::string_view one, std::string_view other) const;

 private:
  class Finder;

  std::string_view text_;
  const Script& parsed_;
  Subject subject_;
  std::vector<const Command*> places_;
  std::vector<std::string> variables_;
};

}  // namespace simi::difftest
