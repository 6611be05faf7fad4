#include "shell/expand/pathname_expansion.h"

#include <algorithm>
#include <string>

#include "shell/base/list.h"
#include "shell/base/text.h"
#include "shell/pattern/pattern.h"

namespace simi {
namespace {

using Paths = List<CString>;

std::string without_escapes(MaskedText component) {
  std::string name;
  for (size_t i = 0; i < component.text.size(); ++i) {
    if (component.is_unquoted(i, '\\') && i + 1 < component.text.size()) ++i;
    name += component.text[i];
  }
  return name;
}

// `tail` is "/" unless the component is the last.
Result<> add_matches(CString directory, const Pattern& pattern, std::string_view tail,
                     Directories& directories, Arena& arena, Paths& out) {
  Buffer names;
  SIMI_TRY(directories.read_directory(directory.empty() ? "." : directory, !tail.empty(), names));
  Buffer path;
  path.append(directory);
  for (std::string_view rest = names.view(); !rest.empty();) {
    const std::string_view name = take_until(rest, '\0');
    if ((name[0] == '.' && !pattern.starts_with_period()) || !pattern.matches(name)) continue;
    path.set_size(directory.size());
    path.append(name);
    path.append(tail);
    out.push_back(arena.copy(path.view()));
  }
  return {};
}

}  // namespace

[[gnu::noinline]] Result<bool> expand_pathnames(MaskedText field, bool utf8, Directories& directories,
                                                Arena& arena, Fields& out) {
  Paths paths;
  paths.push_back("");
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
        SIMI_TRY(add_matches(join({path, literal}), pattern, tail, directories, arena, longer));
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
  for (CString path : paths) {
    if (must_check) path = arena.copy(join({path, literal}));
    const Result<bool> exists = must_check ? directories.exists(path) : true;
    SIMI_TRY(exists);
    if (*exists) out.push(path);
  }
  sort_strings(out.all().subspan(first));
  return out.size() > first;
}

}  // namespace simi
