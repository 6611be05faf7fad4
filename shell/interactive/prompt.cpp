#include "shell/interactive/prompt.h"

#include "shell/base/escape.h"
#include "shell/base/text.h"
#include "shell/exec/trace.h"
#include "shell/interactive/characters.h"
#include "shell/sys/account.h"
#include "shell/sys/process.h"

namespace simi::interactive {
namespace {

// Rewrites as escapes what must be told from the results of expansion: `\$`, whose backslash expansion would
// remove, and POSIX's `!`. Command substitutions and `${ }` are left as they are.
std::string with_escapes_marked(std::string_view text, bool numbers_commands) {
  std::string marked;
  int depth = 0;
  char previous = '\0';
  for (size_t i = 0; i < text.size(); previous = text[i++]) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (c == '\\' && next != '\0') {
      marked += next == '$' && depth == 0 ? R"(\\\)" : R"(\)";
      ++i;
    } else if (c == '!' && numbers_commands && depth == 0 && previous != '$') {
      if (next == '!') {
        ++i;
      } else {
        marked += '\\';
      }
    } else if (c == '(' || c == '{') {
      if (depth > 0 || previous == '$') ++depth;
    } else if (c == ')' || c == '}') {
      if (depth > 0) --depth;
    }
    marked += text[i];
  }
  return marked;
}

std::string describe_directory(Shell& shell, bool last_component) {
  const std::string_view home = shell.variables.value_of("HOME");
  std::string path = shell.working_directory();
  if (home.size() > 1 && path.starts_with(home) && (path.size() == home.size() || path[home.size()] == '/')) {
    path.replace(0, home.size(), "~");
  }
  if (last_component && path.size() > 1) path.erase(0, std::string_view(path).rfind('/') + 1);
  return path;
}

// Time zones would take 6 kB of the C library. A system without `date` has none either, and gets UTC.
std::string describe_time(Shell& shell) {
  std::string time = expand_prompt(shell, "$(command date +%H:%M 2>&-)");
  if (!time.empty()) return time;
  const int64_t minutes = sys::real_time() / 60'000'000;
  const int64_t hour = minutes / 60 % 24;
  const int64_t minute = minutes % 60;
  return join({hour < 10 ? "0" : "", Decimal(hour), minute < 10 ? ":0" : ":", Decimal(minute)});
}

std::string describe(Shell& shell, char letter, long history_number) {
  const unsigned user = sys::effective_user();
  if (letter == 'w' || letter == 'W') return describe_directory(shell, letter == 'W');
  if (contains("tTA@", letter)) return describe_time(shell);
  if (letter == '!') return join({Decimal(history_number)});
  if (letter == '[' || letter == ']') return {};
  if (letter == 'h' || letter == 'H') {
    const std::string host = sys::host_name();
    std::string_view rest = host;
    return join({letter == 'h' ? take_until(rest, '.') : rest});
  }
  if (letter == 'u') {
    const char* const name = sys::user_name(user);
    return join({name ? std::string_view(name) : Decimal(user)});
  }
  return join({letter == '$' && user == 0 ? "#" : std::string_view(&letter, 1)});
}

}  // namespace

std::string make_prompt(Shell& shell, bool continues_command, long history_number) {
  const std::string_view value = shell.variables.value_of(continues_command ? "PS2" : "PS1");
  const std::string expanded =
      expand_prompt(shell, with_escapes_marked(value, shell.options.posix && !continues_command));
  std::string prompt;
  for (std::string_view rest = expanded; !rest.empty();) {
    prompt += take_until(rest, '\\');
    if (rest.empty()) break;
    if (contains("abefnrvx01234567", rest[0])) {
      Buffer character;
      decode_escape(rest, EscapeStyle::kFormat, character);
      prompt += character.view();
    } else {
      append_visible(prompt, describe(shell, rest[0], history_number));
      rest.remove_prefix(1);
    }
  }
  return prompt;
}

}  // namespace simi::interactive
