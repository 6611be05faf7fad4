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
#include "difftest/sandbox/folder_view.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/notes.h"
#include "difftest/sandbox/overlay.h"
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

const Overlay kNeighbours{{"/neighbours"}, "/changes"};

void mount_neighbours(const std::string& folder) {
  const std::string target = "/tree" + std::string(kScriptFolder);
  for (const std::string& name : {kNeighbours.layers[0], target}) fs::create_directory(name);
  mount_bind("/host" + folder, kNeighbours.layers[0]);
  make_read_only(kNeighbours.layers[0]);
  kNeighbours.mount_on(target);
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

Enclosure::Enclosure(const World& world)
    : world_(world), tree_(has_own_processes() ? "/tree" : world.scratch) {
  if (world.site == Site::Kind::kUnconfined) {
    check(prctl(PR_SET_CHILD_SUBREAPER, 1), "subreaper");
    remove_tree(tree_);
    if (!world.neighbours.empty()) copy_folder(world.neighbours, tree_ + std::string(kScriptFolder));
    supply(world.files);
    return;
  }
  enter_new_root(world.scratch);
  if (world.site == Site::Kind::kImage) {
    mount_image(world);
  } else {
    if (!world.neighbours.empty()) mount_neighbours(world.neighbours);
    supply(world.files);
    with_root("/layer", [&] { place_files("", world.overlaid); });
  }
  mount_view(world);
  if (world.site == Site::Kind::kImage) terminals_ = open_terminals();
  check(umount2("/host", MNT_DETACH), "cannot detach the machine's root");
  give_up_privileges(world.as_root);
}

void Enclosure::supply(const std::vector<SuppliedFile>& files) const {
  if (files.empty()) return;
  if (!has_own_processes()) return place_files(tree_, files);
  with_root("/tree", [&] { place_files("", files); });
}

void Enclosure::collect(const Job& job, Observation& seen) const {
  // First, since reading the rest may change modes.
  if (!job.watched.empty()) {
    with_root("/tree", [&] {
      for (const std::string& path : job.watched) {
        std::error_code error;
        if (fs::exists(fs::symlink_status(path, error))) seen.tree.emplace(path, read_entry(path));
      }
    });
  }
  seen.tree.merge(read_files());
  if (world_.has_notes) read_notes(seen);
}

Tree Enclosure::read_files() const {
  if (world_.site == Site::Kind::kImage) return read_image_changes(world_);
  if (world_.site == Site::Kind::kUnconfined || world_.neighbours.empty()) return read_tree(tree_);
  Tree tree = read_tree(tree_, kScriptFolder);
  for (auto& [name, entry] : kNeighbours.read_changes())
    tree.emplace(std::string(kScriptFolder) + (name == "/" ? "" : name), std::move(entry));
  return tree;
}

void Enclosure::inside(const std::function<void()>& start) const {
  if (!has_own_processes()) return start();
  with_root("/root", start);
}

}  // namespace simi::difftest
