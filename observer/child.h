// A running child and all its descendants, none of which outlives the object.
// Different threads may each have their own. For a command that simply runs to its end, see supervise.h.
#pragma once

#include <chrono>
#include <optional>

#include "liveness/wait.h"
#include "observer/command.h"
#include "observer/fd.h"

namespace simi::observer {

class SpawnPlan;

inline constexpr std::chrono::milliseconds kFinalWait{2000};

class Child {
 public:
  // Throws SpawnError if the command cannot be started.
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }

  // Readable when exit() has something new to say; -1 once it has said it.
  [[nodiscard]] int news_fd() const;

  // The child's end, if it can be observed by now. Never blocks. Throws if the keeper was killed.
  std::optional<Exit> exit();

  // To the child alone, and only while its pid is still its own.
  void signal(int number);

  [[nodiscard]] liveness::Subject subject(std::vector<int> outputs = {}) const;

  // Kills the child and its descendants. Returns whether they were seen to go in time; a process of another
  // user, or one stuck in the kernel, may not.
  [[nodiscard]] bool end(liveness::Timeout timeout = liveness::Timeout(kFinalWait));

 private:
  void start_directly(const SpawnPlan& plan);
  void start_under_keeper(const SpawnPlan& plan);
  void hold(pid_t process);
  std::optional<int> hear_keeper();
  [[nodiscard]] std::optional<Exit> look_at_held(int options) const;

  pid_t pid_ = 0;
  pid_t held_ = 0;  // Our own child: the keeper if there is one. 0 once reaped.
  Fd held_pidfd_;
  Fd keeper_socket_;
  std::optional<Exit> exit_;
  bool all_ended_ = false;
};

}  // namespace simi::observer
