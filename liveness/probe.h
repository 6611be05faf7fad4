// Silence is probed, not interpreted: looks at a process, its descendants and its output through /proc.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simi::liveness {

// What a wait is waiting on.
struct Subject {
  pid_t pid = 0;             // 0 once its exit status has been collected.
  pid_t reaper = 0;          // If set, the parent of `pid` and of all its orphans, and of nothing else.
  std::vector<int> outputs;  // Our ends of the pipes that it writes to.
};

enum class Condition {
  kFinished,  // Nothing runs any more, and output or a normal exit is waiting to be consumed.
  kDead,      // Nothing runs any more, and nothing is left to consume.
  kWorking,   // Some process ran, or output arrived, while we watched.
  kBlocked,   // Processes are alive, and none of them moved.
};

struct Process {
  pid_t pid = 0;
  std::string name;            // Control characters are replaced by '?'.
  char state = '?';            // As in ps(1).
  int wait_status = 0;         // Of a zombie.
  std::uint64_t activity = 0;  // Grows whenever one of its threads runs.
  std::string waiting_in;      // The kernel function that it sleeps in, where the kernel tells.

  [[nodiscard]] bool alive() const { return state != 'Z' && state != 'X'; }
};

struct Diagnosis {
  Condition condition = Condition::kDead;
  std::vector<Process> processes;  // Those alive, parents first.
  std::size_t unread_bytes = 0;
};

// The subject and its descendants at this moment, parents first, without zombies.
[[nodiscard]] std::vector<Process> living_processes(const Subject& subject);

// Takes 50 ms while anything is alive: only watching tells slow work from none.
[[nodiscard]] Diagnosis probe(const Subject& subject);

// "finished", "dead", "working" or "blocked".
[[nodiscard]] std::string_view name(Condition condition);

// One line each, such as "blocked: sh[41] in do_wait, cat[42] in pipe_read".
[[nodiscard]] std::string describe(const Diagnosis& diagnosis);
[[nodiscard]] std::string describe(const std::vector<Process>& processes);

}  // namespace simi::liveness
