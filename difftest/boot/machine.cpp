#include "difftest/boot/machine.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "difftest/boot/guest/mailbox.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/sandbox/stage.h"
#include "script_reader/programs.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::time_t kDay = 24 * 60 * 60;

struct Controller {
  const char* module;
  const char* prefix;  // Of its disks' names in /dev.
  const char* first_disk;
  const char* devices;  // For qemu.
};

constexpr Controller kControllers[] = {
    {"virtio_blk", "vd", "vda", "-device virtio-blk-pci,drive=vd"},
    {"nvme", "nvme", "nvme0n1", "-device nvme,drive=nvme,serial=1"},
    {"ahci", "sd", "sda", "-device ahci,id=ahci -device ide-hd,bus=ahci.0,drive=sd"}};

// Of the last such parameter, which is the one that counts.
std::optional<std::string> parameter(const std::string& command_line, const std::string& name) {
  std::string value;
  if (!RE2::PartialMatch(command_line, R"(.*(?:^|\s))" + name + R"(="?([^\s"]*))", &value))
    return std::nullopt;
  return value;
}

std::string with_commas_doubled(std::string text) {
  Pattern(",", ",,").replace_in(text);
  return text;
}

std::string date_text(std::time_t date) {
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", gmtime_r(&date, &parts))};
}

}  // namespace

const Board& check_machine(const MachineOptions& options) {
  const Board& board = board_for(options.kernel);
  for (const std::string& disk : {options.disk, options.new_disk}) {
    if (!disk.empty() && (fs::is_directory(disk) || read_head(disk, 1).empty()))
      throw std::runtime_error(disk + " is no disk image");
  }
  if (find_program(std::string(board.qemu)).empty())
    throw std::runtime_error(fmt::format("the kernel is for {}, and {} is not installed; Debian has it in {}",
                                         board.name, board.qemu, board.debian_package));
  if (board.helper().empty())
    throw std::runtime_error(
        fmt::format("this simi-difftest was built without clang and lld, and so cannot boot {}", board.name));
  return board;
}

Machine::Machine(const MachineOptions& options, const BootImage& old_image, const BootImage& new_image,
                 const fs::path& folder)
    : options_(options),
      board_(board_for(options.kernel)),
      images_{&old_image, &new_image},
      folder_(folder),
      // Later than any file of a disk that was made just now, in any time zone.
      date_((std::time(nullptr) / kDay + 2) * kDay + kDay / 2) {
  choose_controllers();
  complete_command_line();
  const std::string helper = archive_of({{.name = guest::kHelperPath + 1,
                                          .data = board_.helper(),
                                          .inode = UINT32_MAX,
                                          .mode = S_IFREG | 0755}});
  // Both get one length, so that the kernel has as much memory left, and sizes each tmpfs alike.
  const std::uint64_t longest = std::max(old_image.packed_bytes(), new_image.packed_bytes());
  for (const Which which : {Which::kOld, Which::kNew}) {
    check_image(image(which));
    std::ofstream file(initrd(which), std::ios::binary);
    file << helper << std::string((longest - image(which).packed_bytes()) / 4 * 4, '\0')
         << std::ifstream(image(which).file(), std::ios::binary).rdbuf();
    if (!file.flush()) throw std::runtime_error("cannot write " + initrd(which).string());
  }
}

void Machine::check_image(const BootImage& image) const {
  const Image& contents = image.contents();
  if (!contents.has("/init") && !contents.has("/sbin/init") && (init_.empty() || !contents.has(init_)))
    throw std::runtime_error(image.title() + " has neither /init nor /sbin/init; name another with rdinit=");
  const reader::Processor processor =
      reader::processor_of(contents.root().content_of("/bin/sh", reader::kElfPrefix));
  if (processor != reader::Processor() && processor.machine != board_.elf_machine)
    throw std::runtime_error(fmt::format("the /bin/sh of {} is for {}, and the kernel for {}", image.title(),
                                         processor.name(), board_.name));
}

// That which root= names, or else the first for which OLD has a driver, or else all.
void Machine::choose_controllers() {
  if (!has_disk()) return;
  const std::string root = parameter(options_.command_line, "root").value_or("");
  auto chosen = std::ranges::find_if(kControllers, [&](const Controller& each) {
    return root.starts_with(std::string("/dev/") + each.prefix);
  });
  if (chosen == std::end(kControllers))
    chosen = std::ranges::find_if(
        kControllers, [&](const Controller& each) { return images_[0]->has_driver(each.module); });
  for (std::size_t index = 0; index < std::size(kControllers); ++index) {
    if (chosen == std::end(kControllers) || chosen == &kControllers[index]) controllers_.push_back(index);
  }
}

// The lab's parameters come last, so that they win, but in front of init's arguments.
void Machine::complete_command_line() {
  const std::string given = ' ' + options_.command_line + ' ';
  const std::size_t dashes = std::min(given.find(" -- "), given.size() - 1);
  std::string line = given.substr(0, dashes);
  init_ = parameter(line, "rdinit").value_or("");
  if (has_disk() && !parameter(line, "root"))
    line += fmt::format(" root=/dev/{}", kControllers[controllers_[0]].first_disk);
  // The kernel's lines are known by their time stamps. Its self-tests only take time. qemu translates a
  // program anew for each address that it is loaded at, so random ones would double the time of a boot.
  line += fmt::format(" console={} printk.time=1 printk.devkmsg=on cryptomgr.notests norandmaps rdinit={} {}",
                      board_.console, guest::kHelperPath, board_.parameters);
  command_line_ = trim(line + given.substr(dashes));
}

fs::path Machine::initrd(Which which) const { return folder_ / (which == Which::kOld ? "old.rd" : "new.rd"); }

unsigned Machine::slowness(unsigned variation) { return variation == 0 ? 1 : variation % 2 == 1 ? 2 : 4; }

std::vector<std::string> Machine::command(Which which, unsigned variation, int mailbox_fd) const {
  // A tmpfs may take half of the memory, and the packed image lies there too.
  std::uint64_t bytes = 0;
  for (const BootImage* each : images_) bytes = std::max(bytes, 2 * each->raw_bytes() + each->packed_bytes());
  const std::uint64_t mebibytes = 768 + (bytes >> 26 << 6);
  // No part of a date stays the same but the month and the year.
  const std::time_t date = date_ + variation * (kDay + 3667);
  std::vector<std::string> words = split_words(
      fmt::format("{} {} -m {} -nodefaults -no-user-config -nic none -display none -no-reboot -accel tcg "
                  "-icount shift={},sleep=off -rtc base={},clock=vm -chardev stdio,id=console,signal=off "
                  "-serial chardev:console -device ivshmem-plain,memdev=mailbox "
                  "-object memory-backend-file,id=mailbox,share=on,size={},mem-path=/proc/self/fd/{}",
                  board_.qemu, board_.arguments, mebibytes, std::countr_zero(slowness(variation)),
                  date_text(date), guest::kMailboxBytes, mailbox_fd));
  words.insert(words.end(), {"-kernel", options_.kernel, "-initrd", initrd(which), "-append", command_line_});
  const std::string& disk =
      which == Which::kNew && !options_.new_disk.empty() ? options_.new_disk : options_.disk;
  for (const std::size_t index : controllers_) {
    // What the guest writes goes to a temporary file. An absolute name cannot be taken for a protocol's.
    words.insert(words.end(), {"-drive", fmt::format("if=none,id={},snapshot=on,format={},file={}",
                                                     kControllers[index].prefix,
                                                     read_head(disk, 4) == "QFI\xfb" ? "qcow2" : "raw",
                                                     with_commas_doubled(fs::absolute(disk)))});
    std::ranges::move(split_words(kControllers[index].devices), std::back_inserter(words));
  }
  words.insert(words.end(), options_.qemu_arguments.begin(), options_.qemu_arguments.end());
  return words;
}

}  // namespace simi::difftest
