#include "difftest/sandbox/busybox.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace simi::difftest {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kEntry = "\0ash\0"sv;

bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= 32 && std::ranges::all_of(name, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || "[._-"sv.find(byte) != std::string_view::npos;
  });
}

// The table is a sorted run of NUL-terminated names, ended by an empty one.
struct Table {
  std::size_t begin = 0;
  std::size_t ash = 0;
  std::size_t end = 0;
  std::size_t names = 0;
};

Table sorted_run_around(std::string_view bytes, std::size_t ash) {
  Table table{ash, ash, ash + 4, 1};
  for (std::string_view later = "ash"; table.begin > 1; ++table.names) {
    const std::size_t start = bytes.rfind('\0', table.begin - 2) + 1;
    const std::string_view name = bytes.substr(start, table.begin - 1 - start);
    if (!is_name(name) || name >= later) break;
    later = name;
    table.begin = start;
  }
  for (std::string_view earlier = "ash"; table.end < bytes.size(); ++table.names) {
    const std::string_view name = bytes.substr(table.end, bytes.find('\0', table.end) - table.end);
    if (!is_name(name) || name <= earlier) break;
    earlier = name;
    table.end += name.size() + 1;
  }
  return table;
}

}  // namespace

std::optional<std::string> with_only_ash(std::string program) {
  constexpr std::size_t kFewestNames = 8;  // A shorter sorted run may be chance.
  if (!program.starts_with("\177ELF") || program.find("BusyBox v") == std::string::npos) return std::nullopt;
  Table table;
  for (std::size_t at = program.find(kEntry); at != std::string::npos; at = program.find(kEntry, at + 1)) {
    const Table found = sorted_run_around(program, at + 1);
    if (found.names > table.names) table = found;
  }
  if (table.names < kFewestNames) return std::nullopt;
  // The lookup relies on the order and the offsets, so the names keep their lengths and their sides of "ash".
  for (std::size_t at = table.begin; at < std::min(table.end, program.size()); ++at) {
    if (program[at] == '\0') continue;
    if (at < table.ash) program[at] = '\x01';
    if (at > table.ash + 3) program[at] = '\x7F';
  }
  return program;
}

}  // namespace simi::difftest
