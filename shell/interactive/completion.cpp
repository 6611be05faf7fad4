#include "shell/interactive/completion.h"

#include <algorithm>
#include <utility>

#include "shell/base/text.h"
#include "shell/expand/pathname_expansion.h"
#include "shell/interactive/characters.h"
#include "shell/interactive/typed_word.h"
#include "shell/sys/account.h"
#include "shell/sys/files.h"

namespace simi::interactive {
namespace {

// What cannot be read offers nothing to complete.
class VisibleDirectories final : public Directories {
  Result<> read_directory(CString path, bool wants_directories, Buffer& names) override {
    (void)sys::list_directory(path.c_str(), wants_directories, names);
    return {};
  }
  Result<bool> exists(CString path) override {
    sys::FileStatus status;
    return static_cast<bool>(sys::get_status(path.c_str(), status, false));
  }
};

// A search of PATH finds no subdirectories.
void offer_files(std::string_view directory, WordRole role, bool in_path, Matches& matches) {
  std::string path = join({directory.empty() ? "." : directory, "/"});
  const size_t start = path.size();
  sys::Directory entries(path.c_str());
  while (const dirent* const entry = entries.next()) {
    const std::string_view name = entry->d_name;
    const bool is_dots = name == "." || name == "..";
    if (!name.starts_with(matches.prefix) || (is_dots && matches.prefix.size() != 2)) continue;
    path.replace(start, std::string::npos, name);
    if (sys::is_directory(path.c_str())) {
      if (in_path) continue;
      path += '/';
    } else if (role == WordRole::kDirectory ||
               (role == WordRole::kCommand &&
                !sys::may_access(path.c_str(), sys::Access::kExecute).value_or(false))) {
      continue;
    }
    matches.offer(drop(path, start));
  }
}

void offer_pathnames(std::string_view text, WordRole role, Matches& matches) {
  const size_t name = text.rfind('/') + 1;
  matches.prefix = drop(text, name);
  offer_files(slice(text, 0, name), role, false, matches);
}

void find_matches(std::string_view text, WordRole role, Vocabulary& vocabulary, Matches& matches) {
  matches.prefix = text;
  if (role == WordRole::kVariable) return vocabulary.offer_variables(matches);
  if (role == WordRole::kUser) {
    for (sys::Users users; const char* const name = users.next();) matches.offer(join({name, "/"}));
    return;
  }
  if (role == WordRole::kCommand && !contains(text, '/')) {
    vocabulary.offer_commands(matches);
    for (std::string_view path = vocabulary.variable("PATH"); !path.empty();) {
      offer_files(take_until(path, ':'), role, true, matches);
    }
    if (!matches.names.empty()) return;
    role = WordRole::kDirectory;
  }
  offer_pathnames(text, role, matches);
  // As in if=/dev/sda or PATH=/bin:/sbin.
  size_t value = text.size();
  while (value > 0 && text[value - 1] != '=' && text[value - 1] != ':') --value;
  if (matches.names.empty() && value != 0) offer_pathnames(drop(text, value), WordRole::kPathname, matches);
}

}  // namespace

void Matches::offer(std::string_view name) {
  if (name.starts_with(prefix)) names.push_back(storage.copy(name));
}

std::string_view Matches::common_prefix() const {
  const std::string_view first = names.front();
  const std::string_view last = names.back();
  size_t size = 0;
  while (size < first.size() && size < last.size() && first[size] == last[size]) ++size;
  while (size > 0 && size < first.size() && is_continuation_byte(first[size])) --size;
  return slice(first, 0, size);
}

void append_quoted(std::string& line, std::string_view text, char quote) {
  const std::string_view special = quote == '\0'  ? " \t!\"#$&'()*;<=>?[\\]^`{|}~"
                                   : quote == '"' ? "\"$\\`"
                                                  : "";
  for (const char c : text) {
    if (quote == '\0' && c == '\n') {
      line += "'\n'";
    } else if (quote == '\'' && c == '\'') {
      line += "'\\''";
    } else {
      if (contains(special, c)) line += '\\';
      line += c;
    }
  }
}

Completion complete(std::string_view line, Vocabulary& vocabulary, Matches& matches) {
  const TypedWord word = find_last_word(line, vocabulary);
  find_matches(word.text, word.role, vocabulary, matches);
  const size_t typed = std::exchange(matches.prefix, {}).size();
  Completion completion{{}, word.quote != '\0'};
  auto& names = matches.names;
  if (names.empty()) return completion;
  sort_strings(names);
  names.cut_at(std::unique(names.begin(), names.end()));

  const std::string_view common = matches.common_prefix();
  std::string& addition = completion.addition;
  if (common.size() > typed) {
    // The backslash that the word ends with quotes the first character.
    if (word.escaped) addition += common[typed];
    append_quoted(addition, drop(common, typed + word.escaped), word.quote);
  }
  if (names.size() == 1 && !common.ends_with('/')) {
    if (completion.is_in_quotes) addition += word.quote;
    if (word.role != WordRole::kVariable) addition += ' ';
  }
  return completion;
}

size_t expand_last_word(std::string_view line, Vocabulary& vocabulary, Matches& matches) {
  TypedWord word = find_last_word(line, vocabulary);
  // A name at the end of the line gives its value only once something follows it.
  if (word.role == WordRole::kVariable) word = find_last_word(join({line, "*"}), vocabulary);
  if (word.role == WordRole::kUser) word = find_last_word(join({line, "/"}), vocabulary);
  if (!word.has_wildcard) word.pattern += '*';
  Fields paths(matches.storage);
  VisibleDirectories directories;
  (void)expand_pathnames({word.pattern, nullptr}, true, directories, matches.storage, paths);
  for (const std::string_view path : paths.all()) {
    const std::string name(path);
    matches.offer(join({name, sys::is_directory(name.c_str()) && !path.ends_with('/') ? "/" : ""}));
  }
  sort_strings(matches.names);
  return word.start;
}

std::string in_columns(std::span<const CString> names, int width) {
  constexpr int kGap = 2;
  std::string text;
  int widest = 0;
  for (const std::string_view name : names) {
    widest = std::max(widest, append_visible(text, name));
    text.clear();
  }
  const size_t columns = std::max((width - 1 + kGap) / (widest + kGap), 1);
  const size_t rows = (names.size() + columns - 1) / columns;
  for (size_t row = 0; row < rows; ++row) {
    int padding = 0;
    for (size_t i = row; i < names.size(); i += rows) {
      while (padding-- > 0) text += ' ';
      padding = widest + kGap - append_visible(text, names[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace simi::interactive
