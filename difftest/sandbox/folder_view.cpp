#include "difftest/sandbox/folder_view.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <utility>

#include "difftest/cases/text.h"
#include "difftest/sandbox/job.h"
#include "difftest/sandbox/sandbox_user.h"
#include "liveness/cancel.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using observer::check;
using observer::Fd;

constexpr std::uint64_t kMostBytes = std::uint64_t{4} << 30;
constexpr std::uint64_t kMostFiles = 1'000'000;

bool is_the_labs(const fs::path& path) {
  return path.filename().native().starts_with(TemporaryFolder::kPrefix);
}

struct Census {
  std::optional<Owner> owner;  // Of everything; none if there are several, or if something is mounted inside.
  std::uint64_t bytes = 0;
  std::uint64_t files = 0;

  [[nodiscard]] bool can_be_copied() const { return bytes <= kMostBytes && files <= kMostFiles; }
};

Census census_of(const fs::path& folder) {
  struct statx status {};
  check(statx(AT_FDCWD, folder.c_str(), 0, STATX_BASIC_STATS, &status), folder);
  Census census{Owner{status.stx_uid, status.stx_gid}};
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry) && (census.owner || census.can_be_copied()); ++entry) {
    if (liveness::cancelled()) throw Interrupted();
    if (is_the_labs(*entry) ||
        statx(AT_FDCWD, entry->path().c_str(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &status) != 0) {
      entry.disable_recursion_pending();
      continue;
    }
    if (census.owner != Owner{status.stx_uid, status.stx_gid} ||
        (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
      census.owner.reset();
    census.bytes += status.stx_size;
    ++census.files;
  }
  return census;
}

// A user namespace in which `inside` is the machine's `outside`. It takes a process to make one.
Fd namespace_mapping(Owner inside, Owner outside) {
  const pid_t child =
      check(syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, nullptr, nullptr, nullptr, nullptr), "clone");
  if (child == 0) _exit(pause());
  const auto end_child = [](const pid_t* pid) {
    kill(*pid, SIGKILL);
    waitpid(*pid, nullptr, 0);
  };
  const std::unique_ptr<const pid_t, decltype(end_child)> guard(&child, end_child);
  write_file(fmt::format("/proc/{}/uid_map", child), fmt::format("{} {} 1", inside.user, outside.user));
  write_file(fmt::format("/proc/{}/gid_map", child), fmt::format("{} {} 1", inside.group, outside.group));
  return Fd(check(open(fmt::format("/proc/{}/ns/user", child).c_str(), O_RDONLY | O_CLOEXEC), "open"));
}

// The mount is read-only, and only this process and those that it starts see it. Returns false without the
// privilege, or on a file system that cannot map owners.
bool mount_as_sandbox_user(const fs::path& folder, Owner owner, const fs::path& target) {
  // From linux/mount.h, which glibc's headers exclude before 2.36.
  constexpr unsigned kClone = 1;
  constexpr unsigned kFromDescriptor = 4;
  constexpr std::uint64_t kReadOnlyAndMapped = 0x100001;
  try {
    const Fd mount_fd(
        check(syscall(SYS_open_tree, AT_FDCWD, folder.c_str(), kClone | O_CLOEXEC), "open_tree"));
    const Fd mapping = namespace_mapping(owner, sandbox_user());
    const std::uint64_t attributes[4] = {kReadOnlyAndMapped, 0, 0, static_cast<std::uint64_t>(mapping.get())};
    check(syscall(SYS_mount_setattr, mount_fd.get(), "", AT_EMPTY_PATH, attributes, sizeof attributes),
          "map");
    check(unshare(CLONE_NEWNS), "unshare");
    check(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "mount");
    check(syscall(SYS_move_mount, mount_fd.get(), "", AT_FDCWD, target.c_str(), kFromDescriptor),
          "move_mount");
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

void copy_folder(const fs::path& from, const fs::path& to) {
  if (liveness::cancelled()) throw Interrupted();
  struct stat status {};
  if (lstat(from.c_str(), &status) != 0) return;
  if (S_ISLNK(status.st_mode)) {
    fs::copy_symlink(from, to);
  } else if (S_ISFIFO(status.st_mode)) {
    check(mkfifo(to.c_str(), S_IRWXU), to);
  } else if (S_ISREG(status.st_mode) && access(from.c_str(), R_OK) == 0) {
    fs::copy_file(from, to);
  } else if (S_ISDIR(status.st_mode) && !is_the_labs(from)) {
    fs::create_directories(to);
    for (const fs::path& entry : fs::directory_iterator(from, fs::directory_options::skip_permission_denied))
      copy_folder(entry, to / entry.filename());
  } else {
    return;
  }
  if (!S_ISLNK(status.st_mode)) check(chmod(to.c_str(), status.st_mode & 07777), to);
  const timespec times[2] = {status.st_atim, status.st_mtim};
  check(utimensat(AT_FDCWD, to.c_str(), times, AT_SYMLINK_NOFOLLOW), to);
}

FolderView::FolderView(const fs::path& folder) : path_(fs::canonical(folder)) {
  const Census census = census_of(path_);
  if (census.owner == sandbox_user()) return;
  const fs::path own = std::exchange(path_, temporary_.emplace().path + "/view");
  fs::create_directory(path_);
  is_mounted_ = census.owner && mount_as_sandbox_user(own, *census.owner, path_);
  if (is_mounted_) return;
  if (!census.can_be_copied())
    throw std::runtime_error(folder.string() +
                             ": not all of it is your own, so it must be copied, and it passes 4 GiB or "
                             "1,000,000 files; name a smaller folder, or the scripts themselves");
  copy_folder(own, path_);
  give_to_sandbox_user(path_);
}

FolderView::~FolderView() {
  if (is_mounted_) umount2(path_.c_str(), MNT_DETACH);
}

}  // namespace simi::difftest
