#include "shell/expand/pathname_expansion.h"

#include <algorithm>
#include <string>
#include <vector>

#include "shell/base/text.h"
#include "shell/pattern/pattern.h"
#include "shell/sys/files.h"

namespace simi {
namespace {

using Paths = std::vector<std::string_view>;

std::string without_escapes(MaskedText component) {
  std::string name;
  for (size_t i = 0; i < component.text.size(); ++i) {
    if (component.is_unquoted(i, '\\') && i + 1 < component.text.size()) ++i;
    name += component.text[i];
  }
  return name;
}

// `tail` is "/" unless the component is the last.
void add_matches(std::string_view directory, const Pattern& pattern, std::string_view tail, Arena& arena,
                 Paths& out) {
  sys::Directory entries(directory.empty() ? "." : directory.data());
  Buffer path;
  path.append(directory);
  while (const dirent* entry = entries.next()) {
    const std::string_view name = entry->d_name;
    if (!tail.empty() && entry->d_type == DT_REG) continue;
    if ((name[0] == '.' && !pattern.starts_with_period()) || !pattern.matches(name)) continue;
    path.set_size(directory.size());
    path.append(name);
    path.append(tail);
    out.push_back(arena.copy(path.view()));
  }
}

}  // namespace

[[gnu::noinline]] bool expand_pathnames(MaskedText field, bool utf8, Arena& arena, Fields& out) {
  Paths paths{""};
  std::string literal;  // The components since the last one with a wildcard.
  bool has_wildcard = false;
  bool must_check = false;
  for (size_t begin = 0; begin <= field.text.size() && !paths.empty();) {
    const size_t end = std::min(field.text.find('/', begin), field.text.size());
    const std::string_view tail = end < field.text.size() ? "/" : "";
    const bool slash_is_escaped = !tail.empty() && end > begin && field.is_unquoted(end - 1, '\\');
    const MaskedText component = field.slice(begin, end - slash_is_escaped);
    const Pattern& pattern = *Pattern::compile(arena, component, utf8);
    must_check = !pattern.has_wildcard();
    if (pattern.has_wildcard()) {
      Paths longer;
      for (const std::string_view path : paths) {
        add_matches(join({path, literal}), pattern, tail, arena, longer);
      }
      paths.swap(longer);
      literal.clear();
      has_wildcard = true;
    } else {
      literal += join({without_escapes(component), tail});
    }
    begin = end + 1;
  }
  if (!has_wildcard) return false;
  const size_t first = out.size();
  for (std::string_view path : paths) {
    if (must_check) path = arena.copy(join({path, literal}));
    if (sys::FileStatus status; !must_check || sys::get_status(path.data(), status, false)) out.push(path);
  }
  sort_strings(out.all().subspan(first));
  return out.size() > first;
}

}  // namespace simi
