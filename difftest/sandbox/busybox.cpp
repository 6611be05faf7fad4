#include "difftest/sandbox/busybox.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace simi::difftest {
namespace {

using namespace std::string_view_literals;

bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= 32 && std::ranges::all_of(name, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || "[._-"sv.find(byte) != std::string_view::npos;
  });
}

// The table is a sorted run of NUL-terminated names, ended by an empty one.
struct Table {
  std::size_t begin = 0;
  std::size_t shell = 0;  // Where the name stands by which the table was found.
  std::size_t end = 0;
  std::size_t names = 0;
};

Table sorted_run_around(std::string_view bytes, std::size_t at, std::string_view shell) {
  Table table{at, at, at + shell.size() + 1, 1};
  for (std::string_view later = shell; table.begin > 1; ++table.names) {
    const std::size_t start = bytes.rfind('\0', table.begin - 2) + 1;
    const std::string_view name = bytes.substr(start, table.begin - 1 - start);
    if (!is_name(name) || name >= later) break;
    later = name;
    table.begin = start;
  }
  for (std::string_view earlier = shell; table.end < bytes.size(); ++table.names) {
    const std::string_view name = bytes.substr(table.end, bytes.find('\0', table.end) - table.end);
    if (!is_name(name) || name <= earlier) break;
    earlier = name;
    table.end += name.size() + 1;
  }
  return table;
}

std::optional<Table> find_table(std::string_view program, const std::string& shell) {
  constexpr std::size_t kFewestNames = 8;  // A shorter sorted run may be chance.
  if (!is_busybox(program)) return std::nullopt;
  const std::string entry = '\0' + shell + '\0';
  Table table;
  for (std::size_t at = program.find(entry); at != std::string::npos; at = program.find(entry, at + 1)) {
    const Table found = sorted_run_around(program, at + 1, shell);
    if (found.names > table.names) table = found;
  }
  return table.names < kFewestNames ? std::nullopt : std::optional(table);
}

}  // namespace

bool is_busybox(std::string_view program) {
  return program.starts_with("\177ELF") && program.find("BusyBox v") != std::string::npos;
}

std::string without_applets(std::string program, const std::set<std::string>& names) {
  const std::optional<Table> table = find_table(program, "sh");
  if (!table) return program;
  for (const std::string& name : names) {
    const std::size_t at = program.find('\0' + name + '\0', table->begin - 1);
    // The name just before it in the alphabet keeps its length and its place in the order.
    if (at < table->end - 1 && name != "sh") --program[at + name.size()];
  }
  return program;
}

std::optional<std::string> with_only_ash(std::string program) {
  const std::optional<Table> found = find_table(program, "ash");
  if (!found) return std::nullopt;
  const Table& table = *found;
  // The lookup relies on the order and the offsets, so the names keep their lengths and their sides of "ash".
  for (std::size_t at = table.begin; at < std::min(table.end, program.size()); ++at) {
    if (program[at] == '\0') continue;
    if (at < table.shell) program[at] = '\x01';
    if (at > table.shell + 3) program[at] = '\x7F';
  }
  return program;
}

}  // namespace simi::difftest
