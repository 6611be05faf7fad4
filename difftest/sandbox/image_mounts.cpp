#include "difftest/sandbox/image_mounts.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "difftest/cases/text.h"
#include "difftest/sandbox/mounts.h"
#include "difftest/sandbox/overlay.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/tree.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using observer::check;
using observer::Fd;

const Overlay kWithLayer{{"/layer", "/image"}, "/changes"};

// The kernel opens the emulator at once (F), so it need not be in the root, and passes argv[0] on (P).
void register_emulator(const World& world) {
  fs::create_directory("/binfmt");
  if (mount("binfmt_misc", "/binfmt", "binfmt_misc", 0, nullptr) != 0)
    throw Obstructed(Obstacle::kWorld,
                     "the image is for another processor, and emulating that in a sandbox needs Linux 6.7");
  write_file("/binfmt/register", world.emulator_rule + "/host" + world.emulator + ":PF");
}

// An image has hundreds, so they go straight into the layer, which is many times faster than through an
// overlay.
void place_applets(const std::vector<std::string>& paths) {
  const std::string target(kImageBusybox);
  with_root("/layer", [&] {
    for (const std::string& path : paths) {
      if (symlink(target.c_str(), path.c_str()) == 0 || errno != ENOENT) continue;
      fs::create_directories(fs::path(path).parent_path());
      fs::create_symlink(target, path);
    }
  });
}

// One side starts with the links that the swap adds and their folders, and the other without. That a script
// makes or removes them, as `busybox --install` does, would show on one side only.
void forgive_swap(Tree& changes, const std::vector<std::string>& swapped) {
  for (const std::string& path : swapped) {
    const auto link = changes.find(path);
    if (link != changes.end() &&
        (link->second.type == FileType::kRemoved ||
         (link->second.type == FileType::kSymlink && link->second.content.ends_with("busybox"))))
      changes.erase(link);
    for (fs::path folder = fs::path(path).parent_path(); folder != "/"; folder = folder.parent_path()) {
      const auto made = changes.find(folder);
      if (made != changes.end() && made->second == TreeEntry{FileType::kDirectory, 0755} &&
          !fs::exists(fs::symlink_status("/image" + folder.native())))
        changes.erase(made);
    }
  }
}

}  // namespace

void mount_image(const World& world) {
  for (const char* name : {"/image", "/changes"}) fs::create_directory(name);
  mount_bind("/host" + world.image, "/image");
  make_read_only("/image");
  // The files are put in through an overlay of their own, so that they follow the image's links.
  Overlay{{"/image"}, "/layer"}.mount_on("/tree");
  with_root("/tree", [&] {
    // A mount on a link would land wherever that leads.
    for (const std::string_view point : {std::string_view("/proc"), kHiddenProc, kMountPoint}) {
      if (fs::is_symlink(point)) fs::remove(point);
    }
    place_files("", world.files);
  });
  check(umount("/tree"), "umount");
  place_applets(world.applets);
  kWithLayer.mount_on("/tree");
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

Tree read_image_changes(const World& world) {
  Tree changes = kWithLayer.read_changes();
  forgive_swap(changes, world.swapped);
  return changes;
}

}  // namespace simi::difftest
