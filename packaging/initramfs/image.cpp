#include "packaging/initramfs/image.h"

#include <algorithm>
#include <fstream>

#include "packaging/initramfs/refusal.h"

namespace simi::initramfs {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBootconfigEnd = "#BOOTCONFIG\n";

struct Signature {
  std::size_t offset;
  std::string_view magic;
  std::string_view description;

  [[nodiscard]] bool is_in(std::string_view data) const {
    return data.size() > offset && data.substr(offset).starts_with(magic);
  }
};

constexpr std::string_view kDisk =
    "a disk image; copy its root partition out with `guestfish -ia IMAGE copy-out / FOLDER`, and name the "
    "folder";
constexpr Signature kFileSystems[] = {
    {0, "hsqs", "a squashfs image; unpack it with `unsquashfs -d FOLDER IMAGE`, and name the folder"},
    {1080, "\x53\xef",
     "an ext4 image; unpack it with `debugfs -R 'rdump / FOLDER' IMAGE`, and name the folder"},
    {1024, "\xe2\xe1\xf5\xe0",
     "an erofs image; unpack it with `fsck.erofs --extract=FOLDER`, and name the folder"},
    {0, "QFI\xfb", kDisk},
    {510, "\x55\xaa", kDisk},
    {32769, "CD001", "an ISO image; take the initramfs or the root out of it with `bsdtar -xf IMAGE`"},
};
constexpr Signature kOtherFormats[] = {
    {0, "\x27\x05\x19\x56", "a U-Boot image; take the initramfs out of it with dumpimage"},
    {0, "\x04\x22\x4d\x18", "in lz4's frame format; the kernel reads only that of lz4 -l"},
    {0, "070707", "an old-style cpio archive; the kernel reads only that of cpio -H newc"},
    {0, "\xc7\x71", "a binary cpio archive; the kernel reads only that of cpio -H newc"},
};

std::string_view after_zeros(std::string_view data) {
  return data.substr(std::min(data.find_first_not_of('\0'), data.size()));
}

bool is_tar(std::string_view data) {
  return Signature{257, "ustar"}.is_in(data) && !starts_archive(after_zeros(data));
}

void refuse_file_system(std::string_view data) {
  for (const Signature& each : kFileSystems) {
    if (each.is_in(data) && !starts_archive(after_zeros(data))) refuse("this is {}", each.description);
  }
}

[[noreturn]] void refuse_stranger(std::string_view data) {
  for (const Signature& each : kOtherFormats) {
    if (each.is_in(data)) refuse("this is {}", each.description);
  }
  std::string start(data.substr(0, 8));
  std::ranges::replace(start, '\0', '.');
  refuse("this is not an initramfs: no cpio archive begins with '{}'", start);
}

// A boot configuration ends with its size, its checksum and a magic line, which a boot loader may pad to four
// bytes. Returns where it begins.
std::size_t start_of_bootconfig(std::string_view data) {
  const std::size_t magic =
      data.find(kBootconfigEnd,
                std::max<std::size_t>(data.size(), kBootconfigEnd.size() + 11) - kBootconfigEnd.size() - 3);
  if (magic == std::string_view::npos) return data.size();
  return magic - 8 - std::min<std::size_t>(number_at(data, magic - 8, std::endian::little), magic - 8);
}

std::string read_start(const fs::path& file, std::uint64_t limit) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  if (fs::is_regular_file(file)) bytes.reserve(std::min(fs::file_size(file), limit));
  for (std::string chunk(1 << 16, '\0'); stream && bytes.size() < limit;)
    bytes.append(chunk, 0, stream.read(chunk.data(), std::ssize(chunk)).gcount());
  if (!stream.is_open() || stream.bad()) throw std::system_error(errno, std::generic_category(), file);
  return bytes;
}

}  // namespace

std::string read_file(const fs::path& file) {
  if (fs::is_character_file(file) || fs::is_block_file(file)) refuse("a device, not a file");
  const bool is_too_large = fs::is_regular_file(file) && fs::file_size(file) > kLargestImage;
  std::string bytes = read_start(file, is_too_large ? 1 : kLargestImage + 1);
  if (is_too_large) refuse_file_system(bytes);
  if (is_too_large || bytes.size() > kLargestImage) refuse_as_too_large();
  return bytes;
}

Image::Image(const fs::path& file) : whole_(read_file(file)) {
  if (is_tar(whole_)) {
    tar = whole_;
    return;
  }
  if (compressor_at(whole_) == nullptr) refuse_file_system(whole_);
  std::string_view data = std::string_view(whole_).substr(0, start_of_bootconfig(whole_));
  for (std::uint64_t room = kLargestImage; tar.empty() && !after_zeros(data).empty();) {
    Part& part = parts.emplace_back(Part{data.size() - after_zeros(data).size()});
    part.stored = data = after_zeros(data);
    part.compressor = compressor_at(data);
    try {
      take_part(data, part, room);
    } catch (const Refusal& refusal) {
      const std::size_t start = part.stored.data() - whole_.data();
      refuse("{}{}{}", start > 0 ? fmt::format("at byte {}: ", start) : "",
             part.compressor != nullptr ? fmt::format("{}: ", part.compressor->name) : "", refusal.what());
    }
    part.stored.remove_suffix(data.size());
    room -=
        std::min<std::uint64_t>(room, part.compressor != nullptr ? part.plain.size() : part.stored.size());
  }
  if (parts.empty()) refuse("this is not an initramfs: it is empty");
  tail_ = std::string_view(whole_).substr(data.data() - whole_.data());
}

void Image::take_part(std::string_view& data, Part& part, std::uint64_t room) {
  if (starts_archive(data)) return part.archives.push_back(take_archive(data));
  if (part.compressor == nullptr) refuse_stranger(data);
  part.compressor->decode(data, part.plain, room);
  if (parts.size() == 1 && is_tar(part.plain)) {
    // Parallel compressors write one tar archive as many streams.
    while (const Compressor* next = compressor_at(data)) next->decode(data, part.plain, room);
    tar = part.plain;
    return;
  }
  refuse_file_system(part.plain);
  for (std::string_view rest = part.plain; !(rest = after_zeros(rest)).empty();) {
    if (!starts_archive(rest)) refuse_stranger(rest);
    part.archives.push_back(take_archive(rest));
  }
}

std::string Image::to_bytes() const {
  std::string output;
  for (const Part& part : parts) {
    output.append(part.zeros_before, '\0');
    // The kernel looks for a plain archive only on a 4-byte boundary.
    if (part.compressor == nullptr) output.append(-output.size() % 4, '\0');
    if (!part.is_changed) {
      output += part.stored;
      continue;
    }
    std::string plain;
    for (const Archive& archive : part.archives) append_archive(archive, plain);
    output += part.compressor != nullptr ? part.compressor->encode(plain, part.stored) : plain;
  }
  if (start_of_bootconfig(whole_) < whole_.size()) output.append(-(output.size() + tail_.size()) % 4, '\0');
  return output += tail_;
}

}  // namespace simi::initramfs
