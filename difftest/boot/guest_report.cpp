#include "difftest/boot/guest_report.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "difftest/boot/guest/mailbox.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

using nlohmann::json;

std::string text_of(const json& field) {
  const std::string_view escaped = field.get_ref<const std::string&>();
  std::string text;
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    if (escaped[at] != '%') {
      text += escaped[at];
    } else {
      text += static_cast<char>(parse_integer("an escape", escaped.substr(at + 1, 2), 0, 255, 16));
      at += 2;
    }
  }
  return text;
}

std::uint64_t number_of(const json& field) { return field.get<std::uint64_t>(); }

std::vector<std::string> arguments_of(std::string_view command) {
  std::vector<std::string> words;
  for (std::size_t end = 0; !command.empty(); command.remove_prefix(std::min(end + 1, command.size())))
    words.emplace_back(command.substr(0, end = std::min(command.find('\0'), command.size())));
  return words;
}

// The kernel's own messages have the facility 0.
std::string programs_messages(const std::string& log) {
  static const RE2 kLine(R"(<(\d+)>\[[^\]]*\](?:\[ *[TC]\d+\])? ?(.*))", RE2::Latin1);
  std::string messages;
  for (const std::string_view line : split_lines(log)) {
    std::string message;
    if (int priority = 0;
        RE2::FullMatch({line.data(), line.size()}, kLine, &priority, &message) && priority >= 8)
      messages += message + '\n';
  }
  return messages;
}

std::string sorted_lines(const std::string& text) {
  std::vector<std::string_view> lines = split_lines(text);
  std::ranges::sort(lines);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string mount_at(const std::string& place, const std::string& mounts) {
  std::string last;
  for (const std::string_view line : split_lines(mounts)) {
    if (line.substr(line.find(' ') + 1).starts_with(place + ' ')) last = std::string(line) + '\n';
  }
  return last;
}

// "file", path, mode, user, group, inode, whether it was written side by side, and then its text, or two
// numbers: the size and the checksum, or those of a device.
TreeEntry tree_entry(const json& entry) {
  const auto mode = static_cast<unsigned>(number_of(entry.at(2)));
  TreeEntry file{S_ISREG(mode)    ? FileType::kRegular
                 : S_ISDIR(mode)  ? FileType::kDirectory
                 : S_ISLNK(mode)  ? FileType::kSymlink
                 : S_ISFIFO(mode) ? FileType::kFifo
                                  : FileType::kOther,
                 mode & ~S_IFMT};
  const std::uint64_t user = number_of(entry.at(3));
  const std::uint64_t group = number_of(entry.at(4));
  if (user != 0 || group != 0) file.owner = fmt::format("{}:{}", user, group);
  if (entry.at(7).is_string()) {
    file.content = text_of(entry.at(7));
  } else if (S_ISREG(mode)) {
    file.content = fmt::format("{} bytes, checksum {:016x}", number_of(entry.at(7)), number_of(entry.at(8)));
    file.is_digest = true;
  } else if (S_ISCHR(mode) || S_ISBLK(mode)) {
    file.content = fmt::format("{} {}:{}", S_ISCHR(mode) ? "char" : "block", number_of(entry.at(7)),
                               number_of(entry.at(8)));
  }
  return file;
}

}  // namespace

void GuestReport::add(const std::string& content) {
  for (const json& entry : json::parse(content)) {
    const std::string kind = text_of(entry.at(0));
    const std::string first = entry.size() > 1 && entry[1].is_string() ? text_of(entry[1]) : "";
    if (kind == "file") {
      if (first != kLogFile) tree[first] = tree_entry(entry);
      inodes[first] = number_of(entry.at(5));
      if (number_of(entry.at(6)) != 0) written_side_by_side.insert(first);
    } else if (kind == "removed") {
      tree[first] = {FileType::kRemoved};
    } else if (kind == "kept") {
      tree.erase(first);
    } else if (kind == "mounts") {
      tree[kMountsFile] = {.mode = 0444, .content = sorted_lines(first)};
    } else if (kind == "unmounted") {
      tree[first + guest::kUnmounted] = {.mode = 0444, .content = mount_at(first, text_of(entry.at(2)))};
    } else if (kind == "log") {
      tree[kLogFile] = {.mode = 0644, .content = programs_messages(first)};
      written_side_by_side.insert(kLogFile);
    } else if (kind == "unread") {
      what_is_missing = (first.empty() ? "/" : first) + " could not be read";
    } else if (kind == "full") {
      what_is_missing = "they take more than the 128 MiB that the guest can hand over";
    } else if (kind == "start") {
      starts.push_back({first, arguments_of(text_of(entry.at(2))), number_of(entry.at(3)) != 0});
    } else if (kind == "process") {
      const std::string wait = text_of(entry.at(3));
      waiting.push_back(fmt::format("{} [{}] {}", fmt::join(arguments_of(text_of(entry.at(2))), " "),
                                    number_of(entry.at(1)), wait.size() > 1 ? "in " + wait : "running"));
    } else if (kind == "end") {
      ending = first;
      microseconds = number_of(entry.at(2));
      processes = number_of(entry.at(3));
      exit_status = static_cast<int>(number_of(entry.at(4)));
    } else if (kind == "record") {
      record = first;
      record_before_switch = std::min<std::size_t>(number_of(entry.at(2)), record.size());
    } else if (kind == "script") {
      scripts[first] = text_of(entry.at(2));
    } else if (kind == "consoles") {
      consoles = first;
    } else if (kind == "init") {
      init = first;
      has_init = number_of(entry.at(2)) != 0;
    }
  }
}

}  // namespace simi::difftest
