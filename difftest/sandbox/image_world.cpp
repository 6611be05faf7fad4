#include "difftest/sandbox/image_world.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/text.h"
#include "difftest/sandbox/busybox.h"
#include "difftest/sandbox/image_mounts.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/world_parts.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// They need privileges, hardware or time. docs/images.md has the same list.
constexpr std::string_view kMachineCommands =
    "mount umount swapon swapoff losetup mknod chroot pivot_root switch_root run-init "
    "modprobe insmod rmmod depmod udevadm udevd systemd-udevd /lib/systemd/systemd-udevd mdev "
    "sleep usleep reboot poweroff halt kexec sync hwclock sysctl dmesg "
    "fsck e2fsck cryptsetup lvm mdadm ip ifconfig route ipconfig udhcpc dhclient";

constexpr std::array kMachineDevices = {"null", "zero", "full", "random", "urandom", "tty"};

std::string name_of(const std::string& path) { return fs::path(path).filename(); }

// Only of commands that the image has: one that it lacks must be missed here as at boot.
std::vector<Recorder> default_recorders(const Image& image, const Case& test) {
  std::vector<Recorder> recorders;
  for (const std::string& command : split_words(kMachineCommands)) {
    const auto is_it = [&](const std::string& path) { return name_of(path) == name_of(command); };
    const auto is_its_program = [&](const SuppliedFile& file) {
      return is_it(file.path) && file.type != FileType::kDirectory &&
             file.path.find("bin/") != std::string::npos;
    };
    if (std::ranges::any_of(test.real_commands, is_it) || std::ranges::any_of(test.files, is_its_program))
      continue;
    if (command[0] == '/' ? image.has(command) : !image.places_of(command).empty())
      recorders.push_back({command});
  }
  return recorders;
}

// The case's own come last, and so replace the others.
std::vector<Recorder> all_recorders(const Image& image, const Case& test) {
  std::vector<Recorder> recorders = default_recorders(image, test);
  recorders.insert(recorders.end(), test.recorders.begin(), test.recorders.end());
  return recorders;
}

// Without links in it; empty if the image has no busybox.
std::string busybox_path(const Image& image) {
  const std::vector<std::string> places = image.places_of("busybox");
  if (places.empty() || !image.has(places[0])) return {};
  const std::string path = image.root().resolve(places[0]);
  return path == image.root().locate("/bin/sh") ? "" : path;
}

void add_devices(World& world) {
  const auto add_link = [&](const char* name, const char* device) {
    world.files.push_back(link(fmt::format("/dev/{}", name), fmt::format("{}/{}", kDevices, device)));
  };
  for (const char* name : kMachineDevices) {
    add_link(name, name);
    if (const std::string own = fmt::format("/dev/{}", name); fs::exists(own))
      world.bindings.push_back({fs::canonical(own), fmt::format("{}/{}", kDevices, name)});
  }
  for (const char* name : kTerminalNames) add_link(name, name);
  for (const char* name : {"tty0", "tty1", "ttyS0"}) add_link(name, "console");
}

void add_recorders(World& world, const Image& image, const Case& test) {
  for (const Recorder& recorder : all_recorders(image, test)) {
    std::vector<std::string> places = image.places_of(name_of(recorder.command));
    if (recorder.command[0] == '/') {
      if (std::ranges::count(kProgramFolders, fs::path(recorder.command).parent_path().native()) == 0)
        places.clear();
      places.push_back(recorder.command);
    }
    if (places.empty()) places = {"/bin/" + recorder.command, "/sbin/" + recorder.command};
    for (const std::string& place : places) add_to_tree(world, program(place, recorder_text(recorder)));
  }
}

}  // namespace

std::vector<SuppliedFile> image_stage_files(const Image& image, const Case& directives) {
  const auto staged = [](std::string_view path) { return std::string(path.substr(kMountPoint.size())); };
  std::vector<SuppliedFile> files{folder(staged(kDevices) + "/pts")};
  for (const char* name : kMachineDevices) files.push_back({staged(kDevices) + '/' + name});
  for (std::size_t number = 0; number < kTerminalNames.size(); ++number)
    files.push_back(link(staged(kDevices) + '/' + kTerminalNames[number], fmt::format("pts/{}", number)));

  // A standalone shell would prefer its applets to the recorders, and to programs that the case supplies.
  std::set<std::string> hidden;
  for (const SuppliedFile& file : directives.files) {
    if (std::ranges::count(kProgramFolders, fs::path(file.path).parent_path().native()) > 0)
      hidden.insert(name_of(file.path));
  }
  for (const Recorder& recorder : all_recorders(image, directives)) {
    hidden.insert(name_of(recorder.command));
    files.push_back(
        program(staged(kImageRecorders) + '/' + name_of(recorder.command), recorder_text(recorder)));
  }
  for (const auto& [place, path] :
       {std::pair{kImageShell, std::string("/bin/sh")}, {kImageBusybox, busybox_path(image)}}) {
    if (image.has(path))
      files.push_back(
          program(staged(place), without_applets(read_file(image.root().on_machine(path)), hidden)));
  }
  return files;
}

World image_world(const Case& test, const Placement& placement) {
  const Stage& stage = placement.stage;
  const Image& image = *stage.image();
  const Image::Emulation emulation = image.emulation();
  World world{.files = {{.path = "/proc/cmdline", .content = "\n"}},
              .image = image.root().top(),
              .emulator = emulation.emulator,
              .emulator_rule = emulation.rule};
  show_stage(world, placement);
  add_devices(world);

  const bool is_swapped = stage.command(placement.shell)[0] != kImageShell;
  if (is_swapped) {
    for (const auto& [path, target] : image.swap().links) world.files.push_back(link(path, target));
  }
  if (const std::string busybox = busybox_path(image); !busybox.empty())
    world.files.push_back(link(busybox, fmt::format("{}/stand-in", kMountPoint)));
  for (const SuppliedFile& file : test.files) add_to_tree(world, file);
  const std::string sh =
      stage.stand_in({"shell", std::string(kCommandFile), fmt::format("{}/{}", kNotes, kStartsNote)});
  for (const std::string& path : image.swap().shells) {
    std::error_code error;
    if (is_swapped ||
        fs::equivalent(image.root().on_machine(path), image.root().on_machine("/bin/sh"), error))
      world.files.push_back(program(path, sh));
  }
  add_recorders(world, image, test);
  return world;
}

}  // namespace simi::difftest
