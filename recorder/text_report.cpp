#include "recorder/text_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "script_reader/printable.h"

namespace simi::recorder {
namespace {

using reader::printable;

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

template <typename Item, typename Format>
std::string table(std::string_view heading, const std::vector<Item>& items, std::size_t top, Format format) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n{}\n", heading);
  for (const Item& item : std::span(items).first(std::min(top, items.size()))) text += format(item) + '\n';
  return items.size() > top ? text + fmt::format("  and {} more\n", items.size() - top) : text;
}

std::string columns(std::uint64_t first, std::uint64_t second, std::uint64_t third, std::uint64_t count) {
  return fmt::format("{:>11}{:>11}{:>11}{:>9}  ", duration_text(first), duration_text(second),
                     duration_text(third), count);
}

std::string columns(const Row& row) { return columns(row.own, row.waiting, row.total, row.count); }

std::string line_text(const Row& row) {
  return place_text(row.file, row.line) + (row.line == 0 ? " (no line)" : "") +
         (row.dearest != nullptr ? "  " + printable(*row.dearest) : "");
}

std::string function_text(const Row& row) {
  return row.function->empty() ? file_text(row.file)
                               : fmt::format("{} ({})", printable(*row.function), file_text(row.file));
}

std::string program_table(const Profile& profile, std::size_t top) {
  using Program = std::pair<Name, ProgramCost>;
  std::vector<Program> programs(profile.programs.begin(), profile.programs.end());
  std::erase_if(programs, [](const Program& program) { return is_sleep(*program.first); });
  std::ranges::sort(programs, [](const Program& a, const Program& b) {
    return a.second.own != b.second.own ? a.second.own > b.second.own : *a.first < *b.first;
  });
  return table(
      "Slowest programs\n        own        CPU      total     runs  program", programs, top,
      [](const Program& program) {
        const ProgramCost& cost = program.second;
        return columns(cost.own, cost.cpu, cost.total, cost.count) + printable(*program.first) +
               (cost.failures > 0 ? fmt::format("  ({} not with status 0)", cost.failures) : "") +
               (cost.unfinished > 0 ? fmt::format("  ({} with no recorded end)", cost.unfinished) : "");
      });
}

std::string activity_text(const Ending& ending) {
  if (ending.wait->empty()) return "was last seen running";
  if (!ending.program->empty()) return "was waiting for " + printable(*ending.program);
  if (*ending.wait == "child") return "was waiting for a child";
  if (*ending.wait == "jobs") return "was waiting for its jobs";
  return "was waiting to " + printable(*ending.wait);
}

std::string cause_text(const Ending& ending) {
  constexpr int kSignalStatus = 128;
  switch (ending.how) {
    case Ending::How::kErrexit:
      return fmt::format("died of set -e with status {}", ending.status);
    case Ending::How::kError:
      return fmt::format("died of a shell error with status {}", ending.status);
    case Ending::How::kExit:
      return fmt::format("exited with status {}", ending.status);
    case Ending::How::kKilled:
      return fmt::format("was killed by signal {}, and {}", ending.status - kSignalStatus,
                         activity_text(ending));
    case Ending::How::kNever:
      break;
  }
  return "never ended, and " + activity_text(ending);
}

std::string ending_table(const Profile& profile, std::size_t top) {
  using Entry = std::pair<Ending, Occurrences>;
  std::vector<Entry> endings(profile.endings.begin(), profile.endings.end());
  // Many a script gives its answer as a status, so those do not crowd out the others.
  const auto rank = [](const Entry& entry) {
    return std::tuple(entry.first.how != Ending::How::kExit, entry.second.last_time, entry.second.last_pid);
  };
  std::ranges::sort(endings, [&](const Entry& a, const Entry& b) { return rank(a) > rank(b); });
  return table("Scripts that died, failed or never ended", endings, top, [](const Entry& entry) {
    const auto& [ending, occurrences] = entry;
    std::string text = fmt::format("  {} {} {}", ending.is_subshell ? "Subshell" : "Shell",
                                   occurrences.last_pid, cause_text(ending));
    if (occurrences.count > 1) text += fmt::format(" (and {} more like it)", occurrences.count - 1);
    const char* lead = ending.place.line != 0 ? "at" : "in";
    for (const std::string& link : chain_text(ending.place))
      text += fmt::format("\n    {} {}", std::exchange(lead, "called from"), link);
    if (ending.program_place.call != nullptr) {
      text += fmt::format("\n    The last program to fail was {} at {}", printable(*ending.program),
                          chain_text(ending.program_place).front());
    }
    return text;
  });
}

}  // namespace

std::vector<std::string> what_is_missing(const Profile& profile) {
  std::vector<std::string> sentences;
  const auto note = [&](std::uint64_t count, const char* one, const char* many, const char* rest) {
    if (count > 0) sentences.push_back(counted(count, one, many) + rest);
  };
  const Missing& missing = profile.missing;
  if (!missing.why_stopped.empty()) {
    sentences.push_back(
        fmt::format("Only the first {} records were read: {}.", profile.tally.whole, missing.why_stopped));
  }
  note(profile.tally.damaged, "record is", "records are", " cut off or damaged.");
  note(profile.tally.of_other_versions, "record is", "records are",
       " in another version of the format; this simi-trace reads version 1.");
  note(missing.records, "record is", "records are",
       " missing from the sequence. The kernel drops writes to /dev/kmsg without printk.devkmsg=on.");
  note(missing.beginnings, "process lacks its", "processes lack their", " beginning.");
  note(missing.ends, "process has", "processes have", " ended without a last record.");
  if (missing.frames > 0)
    sentences.emplace_back("Some names of files and functions are missing, and read (lost).");
  return sentences;
}

std::string text_report(const Profile& profile, const Summary& summary, std::size_t top) {
  std::uint64_t runs = 0;
  for (const auto& [name, cost] : profile.programs) runs += cost.count;
  std::string text = fmt::format(
      "{} recorded: {}, {} and {}\nSummed over all processes: {} in the shell, {} in programs, {} waiting\n",
      duration_text(profile.last_time - std::min(profile.first_time, profile.last_time)),
      counted(profile.shells, "shell", "shells"), counted(profile.subshells, "subshell", "subshells"),
      counted(runs, "program", "programs"), duration_text(summary.shell_time),
      duration_text(summary.program_time), duration_text(summary.waiting_time));
  text += table("Slowest lines\n        own    waiting      total   starts  line", summary.lines, top,
                [](const Row& row) { return columns(row) + line_text(row); });
  text += table("Slowest functions and scripts\n        own    waiting      total    calls  name",
                summary.functions, top, [](const Row& row) { return columns(row) + function_text(row); });
  text += program_table(profile, top);
  text += table("Waits\n    waiting    times  line", summary.waits, top, [](const Row& row) {
    return fmt::format("{:>11}{:>9}  {}", duration_text(row.waiting), row.count, line_text(row));
  });
  text += ending_table(profile, top);
  return text + table("The record is not whole", what_is_missing(profile), SIZE_MAX,
                      [](const std::string& sentence) { return "  " + sentence; });
}

}  // namespace simi::recorder
