// Boots OLD and NEW as often as it takes, and gives the verdict.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "difftest/boot/alignment.h"
#include "difftest/boot/one_boot.h"
#include "difftest/boot/recording.h"
#include "difftest/compare/lab.h"
#include "difftest/compare/normalizer.h"
#include "difftest/report/status_line.h"

namespace simi::difftest {

class BootTrial {
 public:
  // Of `lab` it takes the rules, the confirmations and the jobs. With `records`, there is always a recorded
  // boot.
  BootTrial(const Machine& machine, const BootRules& rules, const LabOptions& lab, bool records);

  Comparison run();

  [[nodiscard]] const Boot& first(Which which) const { return side(which).boots.front(); }
  [[nodiscard]] const std::optional<Boot>& recorded_boot() const { return recorded_boot_; }
  [[nodiscard]] const std::optional<Recording>& recording() const { return recording_; }

 private:
  struct Side {
    std::deque<Boot> boots;
    std::deque<BootState> states;  // One for each.
  };

  [[nodiscard]] const Side& side(Which which) const { return which == Which::kOld ? old_ : new_; }
  // Side by side, as far as there are jobs for it, and with the recorded boot if that is still wanted.
  void boot_all(std::vector<BootPlan> plans);
  [[nodiscard]] BootState state_of(const Boot& boot) const;
  [[nodiscard]] bool is_the_swaps(const std::string& path, const TreeEntry& entry) const;
  [[nodiscard]] bool has_all_files() const;
  [[nodiscard]] Judgement compare(bool with_files) const;
  Judgement judge_arrivals();
  Judgement judge_other_ending();

  const Machine& machine_;
  const BootRules& rules_;
  const LabOptions& lab_;
  Normalizer normalizer_;
  std::set<std::string> added_links_;  // The applets that only one of the images has a link for.
  bool wants_record_;
  StatusLine status_;
  Side old_;
  Side new_;
  std::optional<Boot> recorded_boot_;
  std::optional<Recording> recording_;
};

}  // namespace simi::difftest
