// Collects the divergences of a run, shrinks them on all cores, groups them and writes a case for each group.
#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "difftest/findings/isolate.h"
#include "difftest/report/record.h"

namespace simi::difftest {

class Hunt {
 public:
  // Throws unless `folder` is empty or can be made.
  Hunt(const Lab& lab, std::filesystem::path folder);

  // Keeps what is new in `record` and can be shrunk.
  void add(const Case& test, const Comparison& comparison, const CaseRecord& record);

  // The fewest divergences that any candidate has.
  [[nodiscard]] std::size_t fewest() const;

  // After Ctrl-C it returns what it has.
  Findings finish(std::optional<std::chrono::milliseconds> budget);

 private:
  struct Lead {
    Case test;
    Parties parties;
    std::size_t rank = 0;                       // How many of its suspect's came before it.
    std::optional<std::string> presumed_trait;  // Without the commands that have it, the shells agree.
    std::optional<Isolated> isolated;
    std::size_t culprit = 0;  // Who is wrong on the small case; the others may side with the suspect there.
    bool is_unsteady = false;
  };

  void keep(const Case& test, Parties parties);
  void follow(Worker& worker, Lead& lead, Deadline deadline);
  [[nodiscard]] std::optional<std::string> presume(Worker& worker, const Lead& lead);
  [[nodiscard]] std::vector<const Lead*> isolated_for(std::size_t shell) const;
  void add_groups(std::size_t shell, Findings& findings);

  const Lab& lab_;
  std::filesystem::path folder_;
  std::deque<Lead> leads_;
  std::vector<std::size_t> counts_;  // By candidate.
  std::size_t bytes_ = 0;
  std::size_t dropped_ = 0;
  std::mutex mutex_;
};

}  // namespace simi::difftest
