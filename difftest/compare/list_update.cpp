#include "difftest/compare/list_update.h"

#include <fmt/core.h>

#include "difftest/cases/brush.h"
#include "difftest/cases/text.h"

namespace simi::difftest {

ListUpdate::ListUpdate(const std::filesystem::path& file) : earlier_text_("#: simi-known-failures 1\n") {
  if (is_brush_suite(file)) throw std::runtime_error(file.string() + ": a list is written, not a YAML suite");
  if (!std::filesystem::is_regular_file(file) || std::filesystem::is_empty(file)) return;
  earlier_.load(file);
  earlier_text_ = read_file(file);
}

void ListUpdate::add_failure(const std::string& name, const std::string& reason) {
  failures_.emplace_back(name, reason);
}

void ListUpdate::add_pass(const std::string& name) {
  if (const std::optional<std::string> entry = earlier_.entry_for(name)) stale_.insert(*entry);
}

std::string ListUpdate::text(const std::map<std::string, std::string>& better_reasons) {
  std::string text;
  for (const std::string_view line : split_lines(earlier_text_)) {
    std::string_view rest = trim(line);
    if (rest.empty() || rest.starts_with('#') || !stale_.contains(take_listed_name(rest)))
      text.append(line) += '\n';
  }
  std::set<std::string> written;
  for (const auto& [name, reason] : failures_) {
    const std::optional<std::string> entry = earlier_.entry_for(name);
    if ((entry && !stale_.contains(*entry)) || !written.insert(name).second) continue;
    const auto better = better_reasons.find(name);
    // A colon after a name is not part of it.
    text += fmt::format("{} {}\n", quote_word(name.ends_with(':') ? name + ':' : name),
                        better == better_reasons.end() ? reason : better->second);
  }
  return text;
}

}  // namespace simi::difftest
