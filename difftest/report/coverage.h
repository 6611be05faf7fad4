// How much of each script ran, over all the cases of a run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

struct Share {
  std::size_t run = 0;
  std::size_t executable = 0;

  [[nodiscard]] double percent() const;
  // Such as "120 of 193 executable lines (62.1%)". It never rounds up.
  [[nodiscard]] std::string describe() const;
};

class Coverage {
 public:
  // Two cases may have different scripts at one path. Both members are printable.
  struct Script {
    std::string path;
    std::vector<std::string> lines;

    auto operator<=>(const Script&) const = default;
  };
  // For each executable line: one on which a simple command, a `for` or a `case` begins.
  using Counts = std::map<std::uint32_t, std::uint64_t>;

  // A case's own script counts even if nothing of it ran.
  void add(const Case& test, const std::vector<LinesRun>& files);
  void add(const Script& script, const Counts& counts);

  [[nodiscard]] const std::map<Script, Counts>& scripts() const { return scripts_; }
  [[nodiscard]] Share total() const;

 private:
  void add(const std::string& path, const std::string& text, const Counts& run);

  std::map<Script, Counts> scripts_;
};

Share share_of(const Coverage::Counts& counts);

}  // namespace simi::difftest
