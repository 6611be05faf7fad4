#include "shell/interactive/prompt.h"

#include <cstring>

#include "shell/base/escape.h"
#include "shell/base/text.h"
#include "shell/exec/trace.h"
#include "shell/interactive/characters.h"
#include "shell/sys/process.h"
#include "shell/sys/user.h"

namespace simi::interactive {
namespace {

// Rewrites as escapes what must be told from the results of expansion: `\$`, whose backslash expansion would
// remove, and POSIX's `!`. Command substitutions and `${ }` are left as they are.
void mark_escapes(Text& marked, const char* text, bool numbers_commands) {
  int depth = 0;
  for (char previous = '\0'; *text != '\0'; previous = *text++) {
    const char c = *text;
    if (c == '\\' && text[1] != '\0') {
      marked.append(*++text == '$' && depth == 0 ? "\\\\\\" : "\\");
    } else if (c == '!' && numbers_commands && depth == 0 && previous != '$') {
      if (text[1] == '!') {
        ++text;
      } else {
        marked.append('\\');
      }
    } else if (c == '(' || c == '{') {
      depth += depth > 0 || previous == '$';
    } else if (c == ')' || c == '}') {
      depth -= depth > 0;
    }
    marked.append(*text);
  }
}

void describe_directory(Text& path, Shell& shell, bool last_component) {
  const std::string_view home = shell.variables.value_of("HOME");
  path.assign(shell.working_directory);
  if (home.size() > 1 && path.view().starts_with(home) && std::strchr("/", path[home.size()])) {
    path.replace(0, home.size(), "~");
  }
  if (last_component && path.size() > 1) path.replace(0, path.view().rfind('/') + 1, "");
}

// Time zones would take 6 kB of the C library. A system without `date` has none either, and gets UTC.
void describe_time(Text& time, Shell& shell) {
  time.assign(*expand_prompt(shell, "$(command date +%H:%M 2>&-)"));
  if (!time.empty()) return;
  const int minutes = sys::real_time() / 60'000'000 % (24 * 60);
  time.assign(drop(Decimal(100'000 + minutes / 60 * 1000 + minutes % 60), 1));  // HH0MM
  time.replace(2, 3, ":");
}

void describe(Text& text, Shell& shell, char letter, long history_number) {
  const unsigned user = sys::effective_user();
  if (letter == 'w' || letter == 'W') {
    describe_directory(text, shell, letter == 'W');
  } else if (letter == 'h' || letter == 'H') {
    for (const char c : sys::host_name()) {
      if (c == '.' && letter == 'h') break;
      text.append(c);
    }
  } else if (letter == 'u' || letter == '!') {
    const char* const name = letter == 'u' ? sys::user_name(user) : nullptr;
    text.assign(name ? std::string_view(name) : Decimal(letter == 'u' ? user : history_number));
  } else if (std::strchr("tTA@", letter)) {
    describe_time(text, shell);
  } else if (letter != '[' && letter != ']') {
    text.append(letter == '$' && user == 0 ? '#' : letter);
  }
}

}  // namespace

[[gnu::noinline]] void append_prompt(Text& prompt, Shell& shell, bool continues_command,
                                     long history_number) {
  const char* const value = shell.variables.value_of(continues_command ? "PS2" : "PS1").data();
  Text text;
  if (value) mark_escapes(text, value, shell.options.posix && !continues_command);
  const Result<std::string> expanded = expand_prompt(shell, text.view());
  for (std::string_view rest = *expanded; !rest.empty();) {
    prompt.append(take_until(rest, '\\'));
    if (rest.empty()) break;
    if (std::strchr("abefnrvx01234567", rest[0])) {
      Buffer character;
      decode_escape(rest, EscapeStyle::kFormat, character);
      prompt.append(character.view());
    } else {
      text.clear();
      describe(text, shell, rest[0], history_number);
      append_visible(prompt, text.c_str(), text.size());
      rest.remove_prefix(1);
    }
  }
}

}  // namespace simi::interactive
