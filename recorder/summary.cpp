#include "recorder/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "script_reader/printable.h"
#include "script_reader/text.h"

namespace simi::recorder {
namespace {

using reader::printable;

// Rows by a key, in which a recursive chain adds to a total only once.
template <typename Key>
class Table {
 public:
  Row& at(const Key& key) { return entries_[key].row; }

  void add_to_total(const Key& key, const Account* account, std::uint64_t time) {
    Entry& entry = entries_[key];
    if (std::exchange(entry.last_account, account) != account) entry.row.total += time;
  }

  [[nodiscard]] std::vector<Row> rows(void (*name)(const Key&, Row&)) const {
    std::vector<Row> rows;
    for (const auto& [key, entry] : entries_) name(key, rows.emplace_back(entry.row));
    return rows;
  }

 private:
  struct Entry {
    Row row{};
    const Account* last_account = nullptr;
  };
  std::map<Key, Entry> entries_;
};

void sort_by(std::vector<Row>& rows, std::uint64_t (*time)(const Row&)) {
  std::ranges::sort(rows, [&](const Row& a, const Row& b) {
    if (time(a) != time(b)) return time(a) > time(b);
    if (a.file != b.file) return *a.file < *b.file;
    return a.line != b.line ? a.line < b.line : a.function != b.function && *a.function < *b.function;
  });
}

}  // namespace

bool is_wait(const Account& account) {
  return account.use == Use::kWait || (account.use == Use::kShell && is_sleep(*account.name));
}

Summary::Summary(const Profile& profile) {
  using LineKey = std::pair<Name, std::uint32_t>;
  using FunctionKey = std::pair<Name, Name>;
  Table<LineKey> by_line;
  Table<FunctionKey> by_function;
  std::map<std::pair<LineKey, Name>, Cost> by_name;
  std::map<std::pair<LineKey, Name>, Cost> by_wait;
  for (const auto& [account, cost] : profile.accounts) {
    const Call& call = *account.place.call;
    const LineKey key{call.file, account.place.line};
    Row& line = by_line.at(key);
    if (account.use == Use::kShell) line.count += cost.count;
    for (Row* row : {&line, &by_function.at({call.file, call.function})})
      (is_wait(account) ? row->waiting : row->own) += cost.time;
    (is_wait(account) ? waiting_time : account.use == Use::kShell ? shell_time : program_time) += cost.time;
    const std::uint64_t named_time = by_name[{key, account.name}].time += cost.time;
    if (!account.name->empty() && named_time >= line.dearest_time) {
      line.dearest = account.name;
      line.dearest_time = named_time;
    }
    if (is_wait(account)) {
      by_wait[{key, account.name}].count += cost.count;
      by_wait[{key, account.name}].time += cost.time;
    }
    for (Place place = account.place; place.call != nullptr; place = place.call->from) {
      by_line.add_to_total({place.call->file, place.line}, &account, cost.time);
      by_function.add_to_total({place.call->file, place.call->function}, &account, cost.time);
    }
  }
  for (const auto& [call, count] : profile.calls) by_function.at({call->file, call->function}).count += count;

  lines = by_line.rows([](const LineKey& key, Row& row) { std::tie(row.file, row.line) = key; });
  functions =
      by_function.rows([](const FunctionKey& key, Row& row) { std::tie(row.file, row.function) = key; });
  for (const auto& [key, cost] : by_wait) {
    waits.push_back({.file = key.first.first,
                     .function = key.second,
                     .line = key.first.second,
                     .count = cost.count,
                     .waiting = cost.time,
                     .dearest = key.second});
  }
  sort_by(lines, [](const Row& row) { return row.own + row.waiting; });
  sort_by(functions, [](const Row& row) { return row.total; });
  sort_by(waits, [](const Row& row) { return row.waiting; });
}

std::string file_text(Name file) { return file->empty() ? "(-c or input)" : printable(*file); }

std::string place_text(Name file, std::uint32_t line) {
  return line == 0 ? file_text(file) : fmt::format("{}:{}", file_text(file), line);
}

std::string place_text(Place place) {
  return place.call == nullptr ? "an unknown place" : place_text(place.call->file, place.line);
}

std::vector<std::string> chain_text(Place place) {
  std::vector<std::string> chain;
  for (; place.call != nullptr; place = place.call->from) {
    const std::string& function = *place.call->function;
    chain.push_back(place_text(place) + (function.empty() ? "" : " in " + printable(function)));
  }
  return chain;
}

std::string span_text(const Span& span) {
  if (span.is_subshell) return "subshell";
  return span.name->empty() ? "sh" : printable(reader::last_name(*span.name));
}

std::string duration_text(std::uint64_t nanoseconds) {
  if (nanoseconds == 0) return "0";
  const double milliseconds = static_cast<double>(nanoseconds) / 1e6;
  if (milliseconds >= 1000) return fmt::format("{:.{}f} s", milliseconds / 1000, milliseconds >= 1e6 ? 0 : 3);
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds >= 1 ? 1 : 3);
}

}  // namespace simi::recorder
