// Which shell ran which scripts in a boot.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "difftest/boot/guest_report.h"

namespace simi::difftest {

class ShellsUsed {
 public:
  explicit ShellsUsed(const std::vector<ShellStart>& starts);

  // Whether simi ran a script. Text for -c will do only where no other shell ran a script either.
  [[nodiscard]] bool proves_simi() const;
  // For the report, a line each.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::set<std::string> simis_scripts_;
  std::size_t simis_commands_ = 0;
  std::set<std::string> others_;  // Such as "/etc/rc (bash)".
  bool has_other_script_ = false;
};

}  // namespace simi::difftest
