#include "difftest/sandbox/sandbox_user.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "difftest/cases/text.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

constexpr Owner kNobody{65534, 65534};

bool is_mapped(const char* map_file, std::uint64_t id) {
  std::ifstream map(map_file);
  for (std::uint64_t first = 0, outside = 0, count = 0; map >> first >> outside >> count;) {
    if (id >= first && id < first + count) return true;
  }
  return false;
}

bool gives_way_to_nobody() {
  static const bool kAnswer = geteuid() == 0 && is_mapped("/proc/self/uid_map", kNobody.user) &&
                              is_mapped("/proc/self/gid_map", kNobody.group);
  return kAnswer;
}

}  // namespace

Owner sandbox_user() { return gives_way_to_nobody() ? kNobody : Owner{geteuid(), getegid()}; }

void give_to_sandbox_user(const std::filesystem::path& top) {
  if (!gives_way_to_nobody()) return;
  const auto give = [](const std::filesystem::path& path) {
    observer::check(lchown(path.c_str(), kNobody.user, kNobody.group), path);
  };
  give(top);
  for (const std::filesystem::path& entry : std::filesystem::recursive_directory_iterator(top)) give(entry);
}

void map_sandbox_user(pid_t process) {
  const std::string folder = fmt::format("/proc/{}/", process);
  // Root is mapped as well, so that the process can reach root's files in order to bind them.
  const char* root = gives_way_to_nobody() ? "1 0 1\n" : "";
  if (!gives_way_to_nobody()) write_file(folder + "setgroups", "deny");
  write_file(folder + "uid_map", fmt::format("0 {} 1\n{}", sandbox_user().user, root));
  write_file(folder + "gid_map", fmt::format("0 {} 1\n{}", sandbox_user().group, root));
}

}  // namespace simi::difftest
