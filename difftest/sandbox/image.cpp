#include "difftest/sandbox/image.h"

#include <elf.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/sandbox/busybox.h"
#include "difftest/sandbox/sandbox_user.h"
#include "difftest/sandbox/stage.h"
#include "observer/supervise.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

using reader::kElfPrefix;
using reader::Processor;
using reader::processor_of;

std::string qemu_name(const Processor& processor) {
  const std::string bits = processor.is_64_bit ? "64" : "";
  switch (processor.machine) {
    case EM_386:
      return "i386";
    case EM_X86_64:
      return "x86_64";
    case EM_ARM:
      return processor.is_big_endian ? "armeb" : "arm";
    case EM_AARCH64:
      return processor.is_big_endian ? "aarch64_be" : "aarch64";
    case EM_MIPS:
      return "mips" + bits + (processor.is_big_endian ? "" : "el");
    case EM_PPC:
    case EM_PPC64:
      return "ppc" + bits + (processor.is_big_endian ? "" : "le");
    case EM_RISCV:
      return processor.is_64_bit ? "riscv64" : "riscv32";
    case EM_S390:
      return "s390x";
    default:
      throw std::runtime_error(
          fmt::format("the image is for another processor (ELF machine {}), for which no emulator is known",
                      processor.machine));
  }
}

}  // namespace

std::string run_initramfs_tool(const std::vector<std::string>& command, const std::string& preface) {
  const observer::Observation done = observer::supervise(
      {.argv = command}, {.timeout = liveness::Timeout(std::chrono::hours(1)), .output_limit = 64 << 20});
  if (done.ending == observer::Ending::kCancelled) throw Interrupted();
  if (done.exit == observer::Exit::code(0)) return done.out.bytes;
  std::string message(trim(done.err.bytes));
  if (!message.starts_with("simi-initramfs: ")) message = fmt::format("{} failed: {}", command[0], message);
  Pattern("^simi-initramfs: ").replace_in(message);
  Pattern(R"(\s*\n\s*)", "; ").replace_in(message);
  throw std::runtime_error(preface + message);
}

Image::Image(const std::string& path, const std::string& unpacker) : root_(temporary_.path + "/root") {
  const nlohmann::json plan =
      nlohmann::json::parse(run_initramfs_tool({unpacker, "--unpack", "--", path, root_.top()}));
  check_version("swap", plan.at("version").dump());
  swap_ = {plan.value("shells", swap_.shells), plan.value("links", swap_.links),
           plan.value("left_to_ash", swap_.left_to_ash), plan.value("refusal", "")};
  give_to_sandbox_user(root_.top());
  find_busybox();
}

void Image::find_busybox() {
  const std::vector<std::string> places = places_of("busybox");
  if (places.empty() || !has(places[0]) || root_.resolve(places[0]) == root_.locate("/bin/sh")) return;
  busybox_ = root_.resolve(places[0]);
  std::set<std::string> folders;
  for (const char* folder : kProgramFolders) folders.insert(root_.resolve(folder));
  for (const std::string& folder : folders) {
    std::error_code is_missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_.on_machine(folder), is_missing)) {
      const fs::path path = folder / entry.path().filename();
      if (entry.is_symlink() && path.filename() != "busybox" && root_.resolve(path) == busybox_)
        applets_.push_back(path);
    }
  }
}

bool Image::has(const std::string& path) const {
  std::error_code error;
  return fs::is_regular_file(root_.on_machine(path), error);
}

std::vector<std::string> Image::places_of(const std::string& command) const {
  std::vector<std::string> places;
  for (const char* folder : kProgramFolders) {
    const std::string place = root_.locate(fmt::format("{}/{}", folder, command));
    if ((has(place) || swap_.links.contains(place)) && std::ranges::count(places, place) == 0)
      places.push_back(place);
  }
  return places;
}

std::string Image::shell_name() const {
  const fs::path shell = root_.on_machine("/bin/sh");
  return is_busybox(read_file(shell)) ? "ash" : printable(shell.filename().native());
}

Image::Emulation Image::emulation() const {
  const std::string header = read_head(root_.on_machine("/bin/sh"), kElfPrefix);
  const Processor theirs = processor_of(header);
  const Processor ours = processor_of(read_head("/proc/self/exe", kElfPrefix));
  if (theirs == Processor() || theirs == ours || (theirs.machine == EM_386 && ours.machine == EM_X86_64))
    return {};
  const std::string name = "qemu-" + qemu_name(theirs);
  fs::path emulator = find_program(name + "-static");
  if (emulator.empty()) emulator = find_program(name);
  if (emulator.empty()) {
    throw std::runtime_error(
        fmt::format("the image is for another processor, and {}-static is not installed; Debian has it in "
                    "qemu-user-static",
                    name));
  }
  // Any program with the same class, byte order and machine.
  std::string magic;
  std::string mask;
  for (std::size_t at = 0; at < kElfPrefix; ++at) {
    magic += fmt::format("\\x{:02x}", static_cast<unsigned char>(header[at]));
    mask += at <= EI_DATA || at >= kElfPrefix - 2 ? "\\xff" : "\\x00";
  }
  return {fmt::format(":image:M::{}:{}:", magic, mask), fs::canonical(emulator)};
}

}  // namespace simi::difftest
