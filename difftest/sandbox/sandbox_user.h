// Whose rights a sandbox has on the machine.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace simi::difftest {

struct Owner {
  uid_t user = 0;
  gid_t group = 0;

  bool operator==(const Owner&) const = default;
};

// Root's sandboxes run as `nobody`, since the kernel grants user 0 much without asking for a capability.
// Those of other users run as they do, and so do those of a root that is confined to a namespace without
// `nobody`.
Owner sandbox_user();

// Makes that user the owner of a folder of the lab's and of all in it.
void give_to_sandbox_user(const std::filesystem::path& top);

// Makes that user the user 0 of a process's new user namespace.
void map_sandbox_user(pid_t process);

}  // namespace simi::difftest
