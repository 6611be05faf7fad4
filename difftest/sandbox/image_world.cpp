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

// They need privileges, hardware or time. docs/difftest.md has the same list.
constexpr std::string_view kMachineCommands =
    "mount umount swapon swapoff losetup mknod chroot pivot_root switch_root run-init "
    "modprobe insmod rmmod depmod udevadm udevd systemd-udevd /lib/systemd/systemd-udevd mdev "
    "sleep usleep reboot poweroff halt kexec sync hwclock sysctl dmesg "
    "fsck e2fsck cryptsetup lvm mdadm ip ifconfig route ipconfig udhcpc dhclient";

constexpr std::array kMachineDevices = {"null", "zero", "full", "random", "urandom", "tty"};

std::string name_of(const std::string& path) { return fs::path(path).filename(); }

// Only of commands that the image has: one that it lacks must be missed here as at boot.
std::vector<Recorder> default_recorders(const Image& image, const Directives& wanted) {
  std::vector<Recorder> recorders;
  for (const std::string& command : split_words(kMachineCommands)) {
    const auto is_it = [&](const std::string& path) { return name_of(path) == name_of(command); };
    const auto is_its_program = [&](const SuppliedFile& file) {
      return is_it(file.path) && file.type != FileType::kDirectory &&
             file.path.find("bin/") != std::string::npos;
    };
    if (std::ranges::any_of(wanted.real_commands, is_it) || std::ranges::any_of(wanted.files, is_its_program))
      continue;
    if (command[0] == '/' ? image.has(command) : !image.places_of(command).empty())
      recorders.push_back({command});
  }
  return recorders;
}

// The case's own come last, and so replace the others.
std::vector<Recorder> all_recorders(const Image& image, const Directives& wanted) {
  std::vector<Recorder> recorders = default_recorders(image, wanted);
  recorders.insert(recorders.end(), wanted.recorders.begin(), wanted.recorders.end());
  return recorders;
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

// `busybox mount` must reach the recorder, so the stand-in takes busybox's place. The applets' links lead
// past it to the program itself, since simi does a utility's work only where it recognises the program.
void add_applets(World& world, const Image& image, bool is_swapped) {
  const bool has_stand_in = !image.busybox().empty();
  if (has_stand_in) world.files.push_back(link(image.busybox(), fmt::format("{}/stand-in", kMountPoint)));
  world.applets = image.applets();
  for (const auto& [path, target] : image.swap().links) {
    world.swapped.push_back(path);
    if (is_swapped && has_stand_in) world.applets.push_back(path);
    if (is_swapped && !has_stand_in) world.files.push_back(link(path, target));
  }
  for (const std::string& path : image.swap().shells) {
    if (!image.has(path)) world.swapped.push_back(path);
  }
}

void add_recorders(World& world, const Image& image, const Directives& wanted) {
  for (const Recorder& recorder : all_recorders(image, wanted)) {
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

std::vector<SuppliedFile> image_stage_files(const Image& image, const Directives& directives) {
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
       {std::pair{kImageShell, std::string("/bin/sh")}, {kImageBusybox, image.busybox()}}) {
    if (image.has(path))
      files.push_back(
          program(staged(place), without_applets(read_file(image.root().on_machine(path)), hidden)));
  }
  return files;
}

World image_world(const Directives& wanted, const Placement& placement) {
  const Stage& stage = placement.stage;
  const Image& image = *stage.site().image();
  const Image::Emulation emulation = image.emulation();
  World world{.files = {{.path = "/proc/cmdline", .content = "\n"}},
              .image = image.root().top(),
              .emulator = emulation.emulator,
              .emulator_rule = emulation.rule};
  show_stage(world, placement);
  add_devices(world);

  const bool is_swapped = stage.command(placement.shell)[0] != kImageShell;
  add_applets(world, image, is_swapped);
  for (const SuppliedFile& file : wanted.files) add_to_tree(world, file);
  const std::string sh =
      stage.stand_in({"shell", std::string(kCommandFile), fmt::format("{}/{}", kNotes, kStartsNote)});
  for (const std::string& path : image.swap().shells) {
    std::error_code error;
    if (is_swapped ||
        fs::equivalent(image.root().on_machine(path), image.root().on_machine("/bin/sh"), error))
      world.files.push_back(program(path, sh));
  }
  add_recorders(world, image, wanted);
  return world;
}

}  // namespace simi::difftest
