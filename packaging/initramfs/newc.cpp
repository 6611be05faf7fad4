#include "packaging/initramfs/newc.h"

#include <sys/stat.h>

#include <charconv>
#include <iterator>

#include "packaging/initramfs/refusal.h"

namespace simi::initramfs {
namespace {

constexpr std::string_view kPlain = "070701";
constexpr std::string_view kWithChecksum = "070702";
constexpr std::size_t kHeaderSize = 110;

std::uint64_t aligned(std::uint64_t offset, std::uint64_t unit = 4) {
  return (offset + unit - 1) / unit * unit;
}

std::uint32_t checksum_of(const Entry& entry) {
  std::uint32_t sum = 0;
  for (const unsigned char byte : entry.has_checksum&& S_ISREG(entry.mode) ? entry.data : "") sum += byte;
  return sum;
}

Entry read_entry(std::string_view data, std::uint64_t& offset) {
  Entry entry;
  std::uint32_t size = 0;
  std::uint32_t name_size = 0;
  std::uint32_t checksum = 0;
  auto& [major, minor, own_major, own_minor] = entry.devices;
  bool is_header = offset + kHeaderSize <= data.size() && starts_archive(data.substr(offset));
  const char* digits = data.data() + offset + kPlain.size();
  for (std::uint32_t* field :
       {&entry.inode, &entry.mode, &entry.user, &entry.group, &entry.links, &entry.mtime, &size, &major,
        &minor, &own_major, &own_minor, &name_size, &checksum}) {
    is_header = is_header && std::from_chars(digits, digits + 8, *field, 16).ptr == digits + 8;
    if (!is_header) refuse("the cpio archive is damaged or cut short: no header at its byte {}", offset);
    digits += 8;
  }
  const std::uint64_t start = aligned(offset + kHeaderSize + name_size);
  if (start + size > data.size())
    refuse("the cpio archive is cut short, in the entry at its byte {}", offset);
  const std::string_view name = data.substr(offset + kHeaderSize, name_size);
  entry.name = name.substr(0, name.find('\0'));
  entry.data = data.substr(start, size);
  entry.has_checksum = data.substr(offset).starts_with(kWithChecksum);
  if (entry.has_checksum && S_ISREG(entry.mode) && checksum_of(entry) != checksum)
    refuse("the cpio archive is damaged: '{}' has a wrong checksum", entry.name);
  offset = std::min<std::uint64_t>(aligned(start + size), data.size());
  return entry;
}

}  // namespace

bool starts_archive(std::string_view data) {
  return data.starts_with(kPlain) || data.starts_with(kWithChecksum);
}

Archive take_archive(std::string_view& data) {
  Archive archive;
  std::uint64_t offset = 0;
  do {
    archive.push_back(read_entry(data, offset));
    if (archive.size() > kMostFiles) refuse_as_too_large();
  } while (archive.back().name != kTrailer && data.substr(offset).starts_with('0'));
  data.remove_prefix(offset);
  return archive;
}

void append_archive(const Archive& archive, std::string& output) {
  const std::size_t start = output.size();
  for (const Entry& entry : archive) {
    output += entry.has_checksum ? kWithChecksum : kPlain;
    const auto& [major, minor, own_major, own_minor] = entry.devices;
    const auto size = static_cast<std::uint32_t>(entry.data.size());
    const auto name_size = static_cast<std::uint32_t>(entry.name.size() + 1);
    for (const std::uint32_t field :
         {entry.inode, entry.mode, entry.user, entry.group, entry.links, entry.mtime, size, major, minor,
          own_major, own_minor, name_size, checksum_of(entry)})
      fmt::format_to(std::back_inserter(output), "{:08X}", field);
    output += entry.name;
    output.resize(aligned(output.size() + 1));
    output += entry.data;
    output.resize(aligned(output.size()));
  }
  if (archive.back().name == kTrailer) output.resize(start + aligned(output.size() - start, 512));
}

}  // namespace simi::initramfs
