#include "shell/interactive/typed_word.h"

#include <cstring>

#include "shell/base/text.h"

namespace simi::interactive {
namespace {

// What the words after `command` are.
WordRole role_after(std::string_view command) {
  if (command.data()[name_length(command)] == '=') return WordRole::kCommand;
  for (std::string_view rest = "! { command do elif else exec if then time type until while";
       !rest.empty();) {
    if (take_until(rest, ' ') == command) return WordRole::kCommand;
  }
  return command == "cd" ? WordRole::kDirectory : WordRole::kPathname;
}

const char* special_within(char quote) {
  return quote == '\0' ? "\\$`\"'~ \t<>;&|\n()" : quote == '"' ? "\\$`" : "";
}

}  // namespace

[[gnu::noinline]] void find_last_word(const char* line, Vocabulary& vocabulary, TypedWord& word) {
  bool is_redirected = false;
  char outer_quote = '\0';  // Around the command substitution that the word is in.
  for (char c; (c = *line++) != '\0';) {
    const bool substitutes = c == '`' || (c == '$' && *line == '(');
    if (c == word.quote) {
      word.quote = '\0';
    } else if (!std::strchr(special_within(word.quote), c)) {
      word.text.append(c);
    } else if (c == '\\') {
      if (word.quote != '\0' && !std::strchr("$`\\\"\n", *line)) word.text.append(c);
      word.escaped = *line == '\0';
      if (!word.escaped && (c = *line++) != '\n') word.text.append(c);
    } else if (c == '$' && !substitutes) {
      const bool braced = *line == '{';
      const std::string_view name(line + braced, name_length(line + braced));
      line = name.data() + name.size();
      if (*line == '\0') {
        word.text.assign(name);
        word.role = WordRole::kVariable;
        word.quote = braced ? '}' : '\0';
        return;
      }
      line += braced;
      word.text.append(name.empty() ? "$" : vocabulary.variable(name));
    } else if (c == '"' || c == '\'') {
      word.quote = c;
    } else if (c == '~') {
      const bool is_home = *line == '/' && (word.text.empty() || word.text.view().back() == '=');
      word.text.append(is_home ? vocabulary.variable("HOME") : "~");
    } else if (std::strchr(" \t<>", c)) {
      if (!word.text.empty() && !std::exchange(is_redirected, false) && word.role == WordRole::kCommand) {
        word.role = role_after(word.text.view());
      }
      if (c > ' ') is_redirected = true;
      if (c > ' ' && *line == '&') ++line;
      word.text.clear();
    } else {
      if (substitutes || c == ')') std::swap(word.quote, outer_quote);
      word.role = c == ')' ? WordRole::kPathname : WordRole::kCommand;
      is_redirected = false;
      word.text.clear();
    }
  }
  if (is_redirected) word.role = WordRole::kPathname;
}

}  // namespace simi::interactive
