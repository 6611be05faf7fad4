#include "difftest/compare/list_update.h"

#include <fmt/core.h>

#include "difftest/cases/brush.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {

ListUpdate::ListUpdate(const std::filesystem::path& file)
    : file_(file), earlier_text_("#: simi-known-failures 1\n") {
  if (is_brush_suite(file)) throw std::runtime_error(file.string() + ": a list is written, not a YAML suite");
  if (!std::filesystem::is_regular_file(file) || std::filesystem::is_empty(file)) return;
  earlier_.load(file);
  earlier_text_ = read_file(file);
}

void ListUpdate::check_kind() const {
  static const Pattern kVersionLine("^(\xEF\xBB\xBF)?#: simi-known-failures ");
  if (kVersionLine.found_in(earlier_text_) || !(earlier_.is_foreign() || earlier_text_.starts_with("#!")))
    return;
  throw std::runtime_error(
      file_.string() +
      " is not replaced: it has no line '#: simi-known-failures 1', and names no case of this run");
}

void ListUpdate::add_failure(const Case& test, Verdict verdict, const std::string& detail) {
  const std::optional<std::string> entry = earlier_.entry_for(test.name);
  if (entry && !excuses(earlier_.find(test).value_or(""), verdict)) stale_.insert(*entry);
  // A reason from another list may have the verdict already.
  const std::string prefix(name_of(verdict));
  const std::size_t start = detail.starts_with(prefix) ? detail.find_first_not_of(": ", prefix.size()) : 0;
  failures_.push_back({test.name, verdict, detail.substr(std::min(start, detail.size()))});
}

void ListUpdate::add_pass(const std::string& name) {
  if (const std::optional<std::string> entry = earlier_.entry_for(name)) stale_.insert(*entry);
}

std::string ListUpdate::text(const std::map<std::string, std::string>& causes) {
  std::string text;
  for (const std::string_view line : split_lines(earlier_text_)) {
    std::string_view rest = trim(line);
    if (rest.empty() || rest.starts_with('#') || !stale_.contains(take_listed_name(rest)))
      text.append(line) += '\n';
  }
  std::set<std::string> written;
  for (const auto& [name, verdict, detail] : failures_) {
    const std::optional<std::string> entry = earlier_.entry_for(name);
    if ((entry && !stale_.contains(*entry)) || !written.insert(name).second) continue;
    const std::string& reason = causes.contains(name) ? causes.at(name) : detail;
    // A colon after a name is not part of it.
    text += fmt::format("{} {}{}{}\n", quote_word(name.ends_with(':') ? name + ':' : name), name_of(verdict),
                        reason.empty() ? "" : ": ", reason);
  }
  return text;
}

}  // namespace simi::difftest
