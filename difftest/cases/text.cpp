#include "difftest/cases/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "observer/fd.h"

namespace simi::difftest {

using observer::check;
using observer::Fd;

std::string read_head(const std::filesystem::path& file, std::size_t limit) {
  const std::string what = "cannot read " + file.string();
  const Fd fd(check(open(file.c_str(), O_RDONLY | O_CLOEXEC), what));
  std::string content;
  char buffer[65536];
  while (const int count =
             check(read(fd.get(), buffer, std::min(sizeof buffer, limit - content.size())), what)) {
    content.append(buffer, count);
  }
  return content;
}

std::string read_file(const std::filesystem::path& file) {
  constexpr std::size_t kLimit = 64 << 20;
  std::string content = read_head(file, kLimit + 1);
  if (content.size() > kLimit) throw std::runtime_error(file.string() + " is larger than 64 MiB");
  return content;
}

void write_file(const std::filesystem::path& file, std::string_view content) {
  const std::string what = "cannot write " + file.string();
  const Fd fd(check(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), what));
  while (!content.empty())
    content.remove_prefix(check(write(fd.get(), content.data(), content.size()), what));
}

// FNV-1a.
std::string checksum_of(std::string_view text) {
  std::uint64_t sum = 0xCBF29CE484222325;
  for (const unsigned char byte : text) sum = (sum ^ byte) * 0x100000001B3;
  return fmt::format("{:016x}", sum);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t least,
                           std::int64_t most, int base) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error == std::errc() && end == text.end() && number >= least && number <= most) return number;
  const std::string range = base == 8 ? fmt::format("an octal number from {:o} to {:o}", least, most)
                                      : fmt::format("a whole number from {} to {}", least, most);
  throw std::runtime_error(fmt::format("{} must be {}, not '{}'", what, range, text));
}

std::chrono::milliseconds parse_seconds(std::string_view text) {
  double seconds = 0;
  const char* end = std::from_chars(text.begin(), text.end(), seconds).ptr;
  if (end == text.end() && seconds > 0 && seconds <= 86'400) {
    return std::chrono::milliseconds(std::lround(std::max(seconds * 1000, 1.0)));
  }
  throw std::runtime_error(
      fmt::format("a timeout must be seconds, above 0 and at most 86400, not '{}'", text));
}

void check_version(std::string_view what, std::string_view version) {
  if (parse_integer("the version", version, 1, std::numeric_limits<int>::max()) == 1) return;
  throw std::runtime_error(fmt::format(
      "version {} of the {} format needs a newer simi-difftest; this one reads version 1", version, what));
}

}  // namespace simi::difftest
