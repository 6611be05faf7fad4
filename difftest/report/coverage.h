// How much of each script ran, over all the cases of a run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/sandbox/observation.h"
#include "difftest/sandbox/site.h"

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
  // Two cases may have different scripts at one path.
  struct Name {
    // Printable. The user's file, from the working directory if it lies below that; in an image, the path
    // there. For what is no such file, the path in the sandbox.
    std::string path;
    std::string checksum;  // Of the text.

    auto operator<=>(const Name&) const = default;
  };

  struct Script {
    bool is_file = true;
    // Each line on which a simple command, a `for` or a `case` begins, with the number of those that started.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> counts;
    std::vector<std::string> lines;  // Printable. Empty if nothing of it ran.

    [[nodiscard]] Share share() const;
  };

  explicit Coverage(Site site = {}) : site_(site) {}

  // Counts a case's own script, whether or not it will run.
  void add_found(const Case& test);
  void add_run(const Case& test, const std::vector<LinesRun>& files);
  // From a shard's report.
  void add(const Name& name, Script script);

  [[nodiscard]] const std::map<Name, Script>& scripts() const { return scripts_; }
  [[nodiscard]] Share total() const;

 private:
  Script* script_at(const Case& test, const std::string& path, const std::string& text);

  Site site_;
  std::map<Name, Script> scripts_;
};

}  // namespace simi::difftest
