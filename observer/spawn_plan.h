// A Command turned into the arguments of posix_spawn, so that starting it needs no allocation.
#pragma once

#include <spawn.h>

#include <vector>

#include "observer/command.h"
#include "observer/fd.h"

namespace simi::observer {

class SpawnPlan {
 public:
  // `command` must outlive the plan.
  explicit SpawnPlan(const Command& command);
  SpawnPlan(const SpawnPlan&) = delete;
  SpawnPlan& operator=(const SpawnPlan&) = delete;

  // The child's pid, or minus the errno. Safe after a fork in a threaded program.
  [[nodiscard]] pid_t spawn() const;

 private:
  struct FileActions {
    FileActions() { posix_spawn_file_actions_init(&list); }
    ~FileActions() { posix_spawn_file_actions_destroy(&list); }
    posix_spawn_file_actions_t list;
  };

  void plan_fds(const Command& command);

  std::vector<char*> argv_;
  std::vector<char*> environment_;  // Empty for our own.
  std::vector<Fd> moved_fds_;
  FileActions actions_;
  posix_spawnattr_t attributes_;
};

}  // namespace simi::observer
