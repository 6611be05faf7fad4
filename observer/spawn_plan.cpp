#include "observer/spawn_plan.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>

namespace simi::observer {
namespace {

std::vector<char*> pointers(const std::vector<std::string>& strings) {
  std::vector<char*> list;
  list.reserve(strings.size() + 1);
  for (const std::string& text : strings) list.push_back(const_cast<char*>(text.c_str()));
  list.push_back(nullptr);
  return list;
}

void check_action(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot prepare a child");
}

}  // namespace

SpawnPlan::SpawnPlan(const Command& command) : argv_(pointers(command.argv)) {
  if (command.argv.empty()) throw std::invalid_argument("a command needs a program to run");
  if (command.environment) environment_ = pointers(*command.environment);
  if (!command.directory.empty()) {
    check_action(posix_spawn_file_actions_addchdir_np(&actions_.list, command.directory.c_str()));
  }
  plan_fds(command);

  sigset_t signals;
  posix_spawnattr_init(&attributes_);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes_, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes_, &signals);
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             (command.new_session ? POSIX_SPAWN_SETSID : 0));
}

void SpawnPlan::plan_fds(const Command& command) {
  const auto is_target = [&](int fd) { return std::ranges::count(command.fds, fd, &PassedFd::child_fd) > 0; };
  int first_unused = STDERR_FILENO + 1;
  for (const PassedFd& passed : command.fds) first_unused = std::max(first_unused, passed.child_fd + 1);

  for (auto [target, source] : command.fds) {
    // Otherwise an earlier dup2 could overwrite it.
    if (is_target(source)) {
      source = moved_fds_.emplace_back(check(fcntl(source, F_DUPFD_CLOEXEC, first_unused), "dup")).get();
    }
    check_action(posix_spawn_file_actions_adddup2(&actions_.list, source, target));
  }
  if (command.inherit_fds) return;
  for (int fd = STDERR_FILENO + 1; fd < first_unused; ++fd) {
    if (!is_target(fd)) check_action(posix_spawn_file_actions_addclose(&actions_.list, fd));
  }
  check_action(posix_spawn_file_actions_addclosefrom_np(&actions_.list, first_unused));
}

pid_t SpawnPlan::spawn() const {
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv_.front(), &actions_.list, &attributes_, argv_.data(),
                                 environment_.empty() ? environ : environment_.data());
  return error == 0 ? pid : -error;
}

}  // namespace simi::observer
