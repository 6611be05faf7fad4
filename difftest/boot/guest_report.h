// What the helper in the guest says of a boot (guest/report.h).
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// In the tree, these stand for the table of mounts and for what programs wrote to the kernel's log.
inline constexpr const char* kMountsFile = "/proc/mounts";
inline constexpr const char* kLogFile = "/dev/kmsg";

struct ShellStart {
  std::string program;
  std::vector<std::string> arguments;
  bool is_simi = false;
};

struct GuestReport {
  // From the capture, before /init.
  std::string consoles;
  std::string init;
  bool has_init = false;

  // From the report. `ending` is empty without one.
  std::string ending;  // "ordered", "timeout", "power-off", "reboot", or "exit" for that of process 1.
  int exit_status = 0;
  std::uint64_t microseconds = 0;
  std::uint64_t processes = 0;
  std::vector<ShellStart> starts;
  std::vector<std::string> waiting;  // The processes at the end, such as "sleep 9 [80] in do_nanosleep".

  Tree tree;
  std::map<std::string, std::uint64_t> inodes;  // They tell in which order files were made.
  std::set<std::string> written_side_by_side;
  std::string what_is_missing;  // Why the tree is not whole, if so.

  // From a recorded boot.
  std::string record;
  std::size_t record_before_switch = 0;        // How much of it came before process 1 changed its root.
  std::map<std::string, std::string> scripts;  // Those of the last root.

  // Takes in the content of a frame. Throws if that is not as the helper writes it.
  void add(const std::string& content);
};

}  // namespace simi::difftest
