// The line editor's ways into the history: by number, by search, and to a word of the previous command.
#include <algorithm>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"
#include "shell/interactive/line_editor.h"
#include "shell/pattern/pattern.h"

namespace simi::interactive {
namespace {

// A search takes the place of the prompt's last row.
std::string search_prompt(std::string_view prompt, Pieces label) {
  std::string text(slice(prompt, 0, prompt.rfind('\n') + 1));
  append_visible(text, join(label));
  return text;
}

}  // namespace

bool LineEditor::recall(long number) {
  const long end = history_.end();
  if (number < history_.first() || number > end) return false;
  if (recalled_ == end) draft_ = line_;
  recalled_ = number;
  line_ = number == end ? draft_ : history_[number];
  undo_line_ = line_;
  undo_cursor_ = cursor_ = command_mode_ ? 0 : line_.size();
  return true;
}

bool LineEditor::edit_pattern(std::string& pattern, Key key) {
  if (key == kBackspace) {
    pattern.erase(previous_glyph(pattern, pattern.size()));
  } else if (is_text(key) || key == kPaste) {
    pattern += keyboard_.text();
  } else {
    return false;
  }
  return true;
}

void LineEditor::search_as_typed() {
  const long start = recalled_;
  const std::string prompt = prompt_;
  std::string wanted;
  for (size_t found = 0;;) {
    const bool has_failed = found == std::string::npos;
    prompt_ = search_prompt(prompt, {has_failed ? "(failed " : "(", "reverse-i-search)'", wanted, "': "});
    const Key key = next_key(true);
    long number = key == kBackspace ? history_.end() - 1 : std::min(recalled_, history_.end() - 1);
    if (key == control('R')) {
      if (wanted.empty()) wanted = searched_text_;
      number = recalled_ - 1;
    } else if (!edit_pattern(wanted, key)) {
      if (key == control('G')) recall(start);
      deferred_key_ = key;
      break;
    }
    found = std::string::npos;
    while (number >= history_.first() && (found = history_[number].find(wanted)) == std::string::npos)
      --number;
    if (recall(number)) cursor_ = before(after(found));
  }
  prompt_ = prompt;
  searched_text_ = wanted;
}

// Reads the pattern after `/` or `?`. False if the user gives up.
bool LineEditor::read_vi_pattern(Key key) {
  const std::string prompt = prompt_;
  const ScopedValue at_start(cursor_, 0);
  std::string hidden_line;
  hidden_line.swap(line_);
  std::string pattern;
  Key next;
  do {
    prompt_ = search_prompt(prompt, {key == '/' ? "/" : "?", pattern});
    next = next_key();
  } while (!(next == kBackspace && pattern.empty()) && edit_pattern(pattern, next));
  prompt_ = prompt;
  line_.swap(hidden_line);
  if (next != '\n') {
    if (next != kBackspace) deferred_key_ = next;
    return false;
  }
  if (!pattern.empty()) last_search_.pattern = pattern;
  last_search_.backwards = key == '/';
  return true;
}

bool LineEditor::find_vi_pattern(bool backwards) {
  const std::string_view typed = last_search_.pattern;
  if (typed.empty()) return false;
  const std::string text = typed[0] == '^' ? join({drop(typed, 1)}) : join({"*", typed});
  Arena arena;
  const Pattern& pattern = *Pattern::compile(arena, {text, nullptr}, true);
  const int step = backwards ? -1 : 1;
  for (long number = recalled_ + step; number >= history_.first() && number < history_.end();
       number += step) {
    if (pattern.match_prefix(history_[number], false) != Pattern::kNoMatch) return recall(number);
  }
  return false;
}

std::string_view LineEditor::previous_word(int number) const {
  if (history_.first() == history_.end()) return {};
  const std::string_view command = history_[history_.end() - 1];
  std::string_view word;
  int count = 0;
  for (size_t end = 0; end < command.size() && (number == 0 || count < number); ++end) {
    const size_t begin = end;
    while (end < command.size() && !is_space(command[end])) ++end;
    if (end == begin) continue;
    word = slice(command, begin, end);
    ++count;
  }
  return count < number ? std::string_view() : word;
}

}  // namespace simi::interactive
