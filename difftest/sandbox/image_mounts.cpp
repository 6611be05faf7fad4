#include "difftest/sandbox/image_mounts.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <termios.h>
#include <unistd.h>

#include "difftest/cases/text.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/tree.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using observer::check;
using observer::Fd;

void mount_overlay(const std::string& lower, const std::string& upper) {
  fs::create_directory(upper + ".work");
  mount_new("overlay", "/tree", 0,
            fmt::format("lowerdir={0},upperdir={1},workdir={1}.work,userxattr", lower, upper));
}

// The kernel opens the emulator at once (F), so it need not be in the root, and passes argv[0] on (P).
void register_emulator(const World& world) {
  fs::create_directory("/binfmt");
  if (mount("binfmt_misc", "/binfmt", "binfmt_misc", 0, nullptr) != 0)
    throw std::runtime_error(
        "the image is for another processor, and emulating that in a sandbox needs Linux 6.7");
  write_file("/binfmt/register", world.emulator_rule + "/host" + world.emulator + ":PF");
}

// The overlay copies a folder up when a file in it is touched, even one that is gone again.
bool is_unchanged_folder(const std::string& name, const TreeEntry& entry) {
  if (entry.type != FileType::kDirectory) return false;
  const bool was_replaced = lgetxattr(("/changes" + name).c_str(), "user.overlay.opaque", nullptr, 0) > 0;
  struct stat before {};
  if (lstat(("/layer" + name).c_str(), &before) != 0 && lstat(("/image" + name).c_str(), &before) != 0)
    return false;
  return !was_replaced && before.st_mode == (S_IFDIR | entry.mode);
}

}  // namespace

void mount_image(const World& world) {
  for (const char* name : {"/image", "/changes"}) fs::create_directory(name);
  mount_bind("/host" + world.image, "/image");
  make_read_only("/image");
  // The files are put in through an overlay of their own, so that they follow the image's links.
  mount_overlay("/image", "/layer");
  with_root("/tree", [&] {
    // A mount on a link would land wherever that leads.
    for (const std::string_view point : {std::string_view("/proc"), kHiddenProc, kMountPoint}) {
      if (fs::is_symlink(point)) fs::remove(point);
    }
    place_files("", world.files);
  });
  check(umount("/tree"), "umount");
  mount_overlay("/layer:/image", "/changes");
  if (!world.emulator.empty()) register_emulator(world);
}

std::vector<Terminal> open_terminals() {
  const std::string folder = fmt::format("/root{}/pts", kDevices);
  mount_new("devpts", folder, 0, "newinstance,mode=666,max=2");
  std::vector<Terminal> terminals;
  for (const char* name : kTerminalNames) {
    Fd master(check(open((folder + "/ptmx").c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), name));
    const int unlocked = 0;
    check(ioctl(master.get(), TIOCSPTLCK, &unlocked), name);
    Fd slave(check(ioctl(master.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC), name));
    termios modes{};
    check(tcgetattr(slave.get(), &modes), name);
    cfmakeraw(&modes);
    modes.c_cc[VMIN] = 0;
    check(tcsetattr(slave.get(), TCSANOW, &modes), name);
    terminals.push_back({fmt::format("/dev/{}", name), std::move(master), std::move(slave)});
  }
  return terminals;
}

Tree read_changes(const std::vector<std::string>& watched) {
  // Before read_tree, which may change modes.
  Tree tree;
  with_root("/tree", [&] {
    for (const std::string& path : watched) {
      std::error_code error;
      if (fs::exists(fs::symlink_status(path, error))) tree[path] = read_entry(path);
    }
  });
  for (auto& [name, entry] : read_tree("/changes")) {
    // The overlay marks a removal with a character device.
    if (entry.type == FileType::kOther && fs::is_character_file("/changes" + name))
      entry = {FileType::kRemoved};
    if (!is_unchanged_folder(name, entry)) tree.emplace(name, std::move(entry));
  }
  return tree;
}

}  // namespace simi::difftest
