#include "difftest/sandbox/enclosure.h"

#include <fcntl.h>
#include <linux/securebits.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>

#include "difftest/cases/text.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/notes.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/tree.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using observer::check;

constexpr const char* kTmpfsLimits = "size=512m,nr_inodes=65536,mode=755";
constexpr rlim_t kMostProcesses = 1024;

// Leaves the machine's root at /host.
void enter_new_root(const std::string& mount_point) {
  check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "cannot make the mounts private");
  mount_new("tmpfs", mount_point, 0, kTmpfsLimits);
  fs::current_path(mount_point);
  for (const char* name : {"host", "tree", "root", "layer", "proc"}) fs::create_directory(name);
  check(syscall(SYS_pivot_root, ".", "host"), "pivot_root");
  mount_new("proc", "/proc", MS_NOEXEC, "");
}

// The kernel refuses to overlay a folder that has the machine's mounts below it, so take no more than is
// needed.
std::set<std::string> overlay_points(const std::vector<SuppliedFile>& files) {
  std::set<std::string> points;
  for (const SuppliedFile& file : files) {
    const std::size_t first = file.path.find('/', 1);
    if (first == std::string::npos) continue;
    const std::string two_deep = file.path.substr(0, file.path.find('/', first + 1));
    points.insert(fs::is_directory(fs::symlink_status("/host" + two_deep)) ? two_deep
                                                                           : file.path.substr(0, first));
  }
  return points;
}

void mount_view(const World& world) {
  mount_bind("/tree", "/root");
  for (const Binding& binding : world.bindings) {
    mount_bind("/host" + binding.source, "/root" + binding.target);
    make_read_only("/root" + binding.target);
  }
  for (const std::string& point : overlay_points(world.overlaid)) {
    mount_new("overlay", "/root" + point, MS_RDONLY,
              std::string("lowerdir=/layer").append(point).append(":/host").append(point));
  }
  if (world.has_notes) mount_notes("/root" + std::string(kNotes));
  const std::string proc = "/root" + std::string(world.plain_proc ? kHiddenProc : "/proc");
  mount_bind("/proc", proc);
  mount_bind("/tree/proc/cmdline", proc + "/cmdline");
  make_read_only(world.read_only ? "/root" : proc);
}

// The mounts belong to the user namespace that we leave here, so nothing inside can change them. We keep our
// capabilities in the new one, to read the tree; the securebits make sure that no program we start has any.
void give_up_privileges(bool as_root) {
  check(unshare(CLONE_NEWUSER), "cannot make a nested user namespace");
  const std::string map = as_root ? "0 0 1" : "1000 0 1";
  write_file("/proc/self/setgroups", "deny");
  write_file("/proc/self/uid_map", map);
  write_file("/proc/self/gid_map", map);
  write_file("/proc/self/oom_score_adj", "1000");
  check(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED), "securebits");
  check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs");
  check(prctl(PR_SET_DUMPABLE, 0), "dumpable");
  rlimit processes{};
  getrlimit(RLIMIT_NPROC, &processes);
  processes.rlim_cur = processes.rlim_max = std::min(processes.rlim_max, kMostProcesses);
  check(setrlimit(RLIMIT_NPROC, &processes), "setrlimit");
}

}  // namespace

Enclosure::Enclosure(const World& world, bool sandboxed)
    : sandboxed_(sandboxed),
      is_image_(!world.image.empty()),
      has_notes_(world.has_notes),
      tree_(sandboxed ? "/tree" : world.scratch) {
  if (!sandboxed) {
    check(prctl(PR_SET_CHILD_SUBREAPER, 1), "subreaper");
    fs::remove_all(tree_);
    supply(world.files);
    return;
  }
  enter_new_root(world.scratch);
  if (world.image.empty()) {
    supply(world.files);
    with_root("/layer", [&] { place_files("", world.overlaid); });
  } else {
    mount_image(world);
  }
  mount_view(world);
  if (is_image_) terminals_ = open_terminals();
  check(umount2("/host", MNT_DETACH), "cannot detach the machine's root");
  give_up_privileges(world.as_root);
}

void Enclosure::supply(const std::vector<SuppliedFile>& files) const {
  if (!sandboxed_) return place_files(tree_, files);
  with_root("/tree", [&] { place_files("", files); });
}

void Enclosure::collect(const Job& job, Observation& seen) const {
  seen.tree.merge(is_image_ ? read_changes(job.watched) : read_tree(tree_));
  if (has_notes_) read_notes(seen);
}

void Enclosure::inside(const std::function<void()>& start) const {
  if (!sandboxed_) return start();
  with_root("/root", start);
}

}  // namespace simi::difftest
