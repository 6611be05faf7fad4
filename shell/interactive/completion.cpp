#include "shell/interactive/completion.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"
#include "shell/interactive/typed_word.h"
#include "shell/sys/files.h"

namespace simi::interactive {
namespace {

// A search of PATH finds no subdirectories.
void offer_files(std::string_view directory, WordRole role, bool in_path, Matches& matches) {
  Text path;
  path.assign(directory);
  path.append(directory.empty() ? "./" : "/");
  const size_t start = path.size();
  sys::Directory entries(path.c_str());
  while (const dirent* const entry = entries.next()) {
    const std::string_view name = entry->d_name;
    const bool is_dots = std::strncmp(entry->d_name, "..", name.size()) == 0;
    if (!name.starts_with(matches.prefix) || (is_dots && matches.prefix.size() != 2)) continue;
    path.replace(start, path.size(), name);
    if (sys::is_directory(path.c_str())) {
      if (in_path) continue;
      path.append('/');
    } else if (role == WordRole::kDirectory ||
               (role == WordRole::kCommand && !sys::may_access(path.c_str(), X_OK))) {
      continue;
    }
    matches.offer(drop(path.view(), start));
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

void append_quoted(Text& out, char c, char quote) {
  if (quote == '\0' && c == '\n') {
    out.append("'\n'");
  } else if (quote == '\'' && c == '\'') {
    out.append("'\\''");
  } else {
    const char* const special = quote == '\0' ? " \t!\"#$&'()*;<=>?[\\]^`{|}~" : quote == '"' ? "\"$\\`" : "";
    if (std::strchr(special, c)) out.append('\\');
    out.append(c);
  }
}

}  // namespace

void Matches::offer(std::string_view name) {
  if (name.starts_with(prefix)) names.push_back(storage.copy(name));
}

[[gnu::noinline]] bool complete(Text& text, Vocabulary& vocabulary, Matches& matches) {
  TypedWord word;
  find_last_word(text.c_str(), vocabulary, word);
  find_matches(word.text.view(), word.role, vocabulary, matches);
  const size_t typed = std::exchange(matches.prefix, {}).size();
  auto& names = matches.names;
  const bool is_quoted = word.quote != '\0';
  if (names.empty()) return is_quoted;
  sort_strings(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());

  const char* const first = names.front().data();
  size_t common = typed;
  while (first[common] != '\0' && first[common] == names.back().data()[common]) ++common;
  while (common > typed && is_continuation_byte(first[common])) --common;
  for (size_t i = typed; i < common; ++i) {
    append_quoted(text, first[i], word.escaped && i == typed ? '\\' : word.quote);
  }
  if (names.size() == 1 && first[common - 1] != '/') {
    if (is_quoted) text.append(word.quote);
    if (word.role != WordRole::kVariable) text.append(' ');
  }
  return is_quoted;
}

void append_columns(Text& text, std::span<const std::string_view> names, int width) {
  constexpr int kGap = 2;
  const size_t start = text.size();
  int widest = 0;
  for (const std::string_view name : names) {
    widest = std::max(widest, append_visible(text, name.data(), name.size()));
    text.truncate(start);
  }
  const size_t columns = std::max((width - 1 + kGap) / (widest + kGap), 1);
  const size_t rows = (names.size() + columns - 1) / columns;
  for (size_t row = 0; row < rows; ++row) {
    int padding = 0;
    for (size_t i = row; i < names.size(); i += rows) {
      while (padding-- > 0) text.append(' ');
      padding = widest + kGap - append_visible(text, names[i].data(), names[i].size());
    }
    text.append('\n');
  }
}

}  // namespace simi::interactive
