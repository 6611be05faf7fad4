#include "difftest/sandbox/mounts.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "observer/fd.h"

namespace simi::difftest {

using observer::check;

void with_root(const char* root, const std::function<void()>& action) {
  const observer::Fd outer(check(open("/", O_PATH | O_CLOEXEC), "open /"));
  const auto leave = [&] {
    check(fchdir(outer.get()), "fchdir");
    check(chroot("."), "chroot");
  };
  check(chdir(root), root);
  check(chroot("."), "chroot");
  try {
    action();
  } catch (...) {
    leave();
    throw;
  }
  leave();
}

void mount_new(const char* type, const std::string& target, unsigned long flags, const std::string& options) {
  flags |= std::string_view(type) == "devpts" ? MS_NOSUID : MS_NOSUID | MS_NODEV;
  check(mount(type, target.c_str(), type, flags, options.c_str()),
        "cannot mount " + std::string(type) + " on " + target);
}

void mount_bind(const std::string& source, const std::string& target) {
  check(mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr), "cannot bind " + source);
}

// Unlike a remount, mount_setattr reaches the mounts below and leaves their other flags alone.
void make_read_only(const std::string& target) {
  constexpr std::uint64_t kReadOnly = 1;
  constexpr unsigned kRecursive = 0x8000;
  const std::uint64_t attributes[4] = {kReadOnly};  // struct mount_attr, which glibc declares only from 2.36.
  check(syscall(SYS_mount_setattr, AT_FDCWD, target.c_str(), kRecursive, attributes, sizeof attributes),
        "cannot make " + target + " read-only (Linux 5.12 is needed)");
}

}  // namespace simi::difftest
