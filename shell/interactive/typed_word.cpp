#include "shell/interactive/typed_word.h"

#include <utility>

#include "shell/base/text.h"
#include "shell/sys/files.h"

namespace simi::interactive {
namespace {

// What the words after `command` are.
WordRole role_after(std::string_view command) {
  if (drop(command, name_length(command)).starts_with('=')) return WordRole::kCommand;
  for (std::string_view rest = "! { command do elif else exec if then time type until while";
       !rest.empty();) {
    if (take_until(rest, ' ') == command) return WordRole::kCommand;
  }
  return command == "cd" ? WordRole::kDirectory : WordRole::kPathname;
}

bool is_special(char c, char quote) {
  return quote == '\0' ? contains("\\$`\"'~ \t<>;&|\n()", c) : quote == '"' && contains("\\$`", c);
}

class WordScanner {
 public:
  WordScanner(std::string_view line, Vocabulary& vocabulary, TypedWord& word)
      : line_(line), rest_(line), vocabulary_(vocabulary), word_(word) {}

  void scan() {
    while (!rest_.empty()) {
      const char c = take();
      const bool substitutes = c == '`' || (c == '$' && rest_.starts_with('('));
      if (c == word_.quote) {
        word_.quote = '\0';
      } else if (!is_special(c, word_.quote)) {
        add({&c, 1}, word_.quote != '\0');
      } else if (c == '\\') {
        scan_escape();
      } else if (c == '$' && !substitutes) {
        scan_variable();
      } else if (c == '"' || c == '\'') {
        word_.quote = c;
      } else if (c == '~') {
        scan_tilde();
      } else if (contains(" \t<>", c)) {
        end_word(!is_blank(c));
      } else {
        if (substitutes || c == ')') std::swap(word_.quote, outer_quote_);
        word_.role = c == ')' ? WordRole::kPathname : WordRole::kCommand;
        is_redirected_ = false;
        start_word();
      }
    }
    if (is_redirected_) word_.role = WordRole::kPathname;
  }

 private:
  char take() { return std::exchange(rest_, drop(rest_, 1))[0]; }

  bool accept(char c) { return rest_.starts_with(c) && take() == c; }

  void add(std::string_view text, bool is_quoted) {
    for (const char c : text) {
      word_.text += c;
      if (is_quoted && contains("\\*?[]", c)) word_.pattern += '\\';
      word_.pattern += c;
      if (!is_quoted && contains("*?[", c)) word_.has_wildcard = true;
    }
  }

  void start_word() {
    word_.start = line_.size() - rest_.size();
    word_.text.clear();
    word_.pattern.clear();
    word_.has_wildcard = false;
  }

  void end_word(bool at_redirection) {
    if (!word_.text.empty() && !std::exchange(is_redirected_, false) && word_.role == WordRole::kCommand) {
      word_.role = role_after(word_.text);
    }
    if (at_redirection) {
      is_redirected_ = true;
      accept('&');
    }
    start_word();
  }

  // The line ends in the name of a variable or a user.
  void end_in_name(std::string_view name, WordRole role) {
    word_.text = name;
    word_.role = role;
    is_redirected_ = false;
  }

  void scan_escape() {
    word_.escaped = rest_.empty();
    if (word_.escaped) return;
    const char c = take();
    if (word_.quote != '\0' && !contains("$`\\\"\n", c)) add("\\", true);
    if (c != '\n') add({&c, 1}, true);
  }

  void scan_variable() {
    const bool is_braced = accept('{');
    const std::string_view name = slice(rest_, 0, name_length(rest_));
    rest_.remove_prefix(name.size());
    if (rest_.empty()) {
      word_.quote = is_braced ? '}' : '\0';
      return end_in_name(name, WordRole::kVariable);
    }
    if (is_braced) take();
    add(name.empty() ? "$" : vocabulary_.variable(name), word_.quote != '\0');
  }

  void scan_tilde() {
    if (!word_.text.empty() && word_.text.back() != '=') return add("~", false);
    size_t size = 0;
    while (size < rest_.size() && rest_[size] != '/' && !is_special(rest_[size], '\0')) ++size;
    const std::string user(slice(rest_, 0, size));
    if (size == rest_.size()) {
      rest_ = drop(rest_, size);
      return end_in_name(user, WordRole::kUser);
    }
    const std::optional<std::string> home = user.empty() ? std::string(vocabulary_.variable("HOME"))
                                                         : sys::home_directory(user.c_str()).value_or({});
    if (rest_[size] != '/' || !home) return add("~", false);
    rest_.remove_prefix(size);
    add(*home, true);
  }

  std::string_view line_;
  std::string_view rest_;
  Vocabulary& vocabulary_;
  TypedWord& word_;
  bool is_redirected_ = false;
  char outer_quote_ = '\0';  // Around the command substitution that the word is in.
};

}  // namespace

TypedWord find_last_word(std::string_view line, Vocabulary& vocabulary) {
  TypedWord word;
  WordScanner(line, vocabulary, word).scan();
  return word;
}

}  // namespace simi::interactive
