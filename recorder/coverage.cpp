#include "recorder/coverage.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::recorder {
namespace {

struct ExecutableLines final : Visitor {
  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kSimple || command.kind == CommandKind::kFor ||
        command.kind == CommandKind::kCase)
      numbers.push_back(command.line);
    return true;
  }

  std::vector<std::uint32_t> numbers;
};

}  // namespace

void LineCounts::add(const Record& record) {
  constexpr std::size_t kMostEntries = 1000000;
  if (frames_.size() + line_count_ > kMostEntries)
    throw std::length_error("more lines ran than coverage can count");
  if (record.kind == Kind::kFrame) {
    frames_[record.frame] =
        record.file.empty() ? nullptr : &files_[std::filesystem::path(record.file).lexically_normal()];
  } else if (record.kind == Kind::kLine && record.line != 0 && record.count != 0) {
    const auto frame = frames_.find(record.frame);
    if (frame == frames_.end() || frame->second == nullptr) return;
    const auto [line, is_new] = frame->second->try_emplace(record.line);
    line->second += record.count;
    line_count_ += is_new ? 1 : 0;
  }
}

std::vector<std::uint32_t> executable_lines(const std::string& text) {
  static const RE2 kNoCommand(R"(\s*((then|else|fi|do|done|esac|[;{}()])\s*)*(#.*)?)", RE2::Latin1);
  ExecutableLines executable;
  const Script parsed(text);
  for (const Command* command : parsed.commands()) walk(*command, executable);
  if (parsed.error()) {
    const std::size_t sound = parsed.commands().empty() ? 0 : parsed.commands().back()->span.end;
    std::istringstream lines(text);
    std::size_t offset = 0;
    std::uint32_t number = 1;
    for (std::string line; std::getline(lines, line); offset += line.size() + 1, ++number) {
      if (offset >= sound && !RE2::FullMatch(line, kNoCommand)) executable.numbers.push_back(number);
    }
  }
  std::ranges::sort(executable.numbers);
  executable.numbers.erase(std::ranges::unique(executable.numbers).begin(), executable.numbers.end());
  return std::move(executable.numbers);
}

std::string lcov_record(const std::string& path,
                        const std::vector<std::pair<std::uint32_t, std::uint64_t>>& counts) {
  std::string text = fmt::format("TN:\nSF:{}\n", path);
  for (const auto& [line, count] : counts) text += fmt::format("DA:{},{}\n", line, count);
  const auto run = std::ranges::count_if(counts, [](const auto& line) { return line.second > 0; });
  return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", counts.size(), run);
}

}  // namespace simi::recorder
