#include "shell/interactive/line_editor.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// Input that comes this soon after the prompt was pasted or typed ahead.
constexpr int kTypedAheadMs = 20;

}  // namespace

[[gnu::noinline]] Reading LineEditor::read_line(const char* prompt, EditingOptions options) {
  prompt_ = prompt;
  options_ = options;
  line_.clear();
  undo_line_.clear();
  keyboard_.recorded.assign("i");  // To vi's `.`, the first typing is an insertion.
  cursor_ = undo_cursor_ = previous_key_ = 0;
  within_change_ = command_mode_ = false;
  recalled_ = history_.end();
  screen_.dumb = options.dumb_terminal;
  screen_.reset();
  ask_terminal();
  for (;;) {
    joins_kills_ = std::exchange(has_killed_, false);
    if (command_mode_) {
      if (within_change_) last_change_.assign(keyboard_.recorded);
      within_change_ = false;
      keyboard_.recorded.clear();
      if (cursor_ == line_.size()) cursor_ = before(cursor_);
    }
    Key key = next_key();
    if (command_mode_) key = vi_command(key);
    if (key == control('R')) key = search_history();
    const Reading reading = handle(key);
    if (reading != Reading::kUnfinished) return reading;
    previous_key_ = key;
  }
}

Key LineEditor::next_key() {
  for (;;) {
    // Pasted text is drawn once, not after every byte.
    if (!keyboard_.has_input()) refresh();
    const Key key = keyboard_.read_key(options_.vi || search_label_ != nullptr);
    if (key == kCursorReport) {
      take_report();
    } else {
      reports_due_ = 0;
      return key;
    }
  }
}

// Only the terminal knows where output left the cursor and, on a serial line, how large the window is.
// Nothing waits for its answers. They must not land behind a newline, where a command would read them,
// so nothing is asked while input is arriving.
void LineEditor::ask_terminal() {
  refresh();
  reports_due_ = 0;
  if (options_.dumb_terminal || keyboard_.has_input(kTypedAheadMs)) return;
  reports_due_ = console_.size().columns == 0 ? 2 : 1;
  console_.write(&"\0337\033[999;999H\033[6n\0338\033[6n"[reports_due_ == 2 ? 0 : 18]);
}

void LineEditor::take_report() {
  if (reports_due_ == 0) return;
  if (--reports_due_ == 0) {
    refresh();
    screen_.correct_column(keyboard_.report.columns - 1);
  } else if (keyboard_.report.rows > 1 && keyboard_.report.columns > 1) {
    reported_window_ = keyboard_.report;
  }
}

void LineEditor::refresh() {
  const WindowSize window = console_.size();
  screen_.resize(window.columns > 1 ? window : reported_window_);
  Text text;
  text.append(prompt_);
  if (search_label_ != nullptr) {
    text.truncate(text.view().rfind('\n') + 1);
    text.append(search_label_);
    append_visible(text, pattern_.c_str(), pattern_.size());
    text.append("': ");
  }
  const char* const line = line_.c_str();
  append_visible(text, line, cursor_, !options_.dumb_terminal);
  const size_t cursor = text.size();
  append_visible(text, line + cursor_, line_.size() - cursor_, !options_.dumb_terminal);
  screen_.show(text, cursor);
}

void LineEditor::leave_line(const char* mark) {
  const size_t cursor = std::exchange(cursor_, line_.size());
  refresh();
  cursor_ = cursor;
  console_.write(mark);
  screen_.reset();
}

Reading LineEditor::handle(Key key) {
  if (key == '\n') {
    leave_line("\n");
    return Reading::kLine;
  }
  if (key == control('C')) {
    leave_line("^C");
    return Reading::kInterrupted;
  }
  if (key == kHangUp || (key == control('D') && line_.empty())) {
    leave_line("\n");
    return Reading::kEndOfFile;
  }
  // One undo takes back a run of typing; in vi mode, all that one command began.
  if (!options_.vi && !(is_text(key) && is_text(previous_key_))) within_change_ = false;
  edit(key);
  return Reading::kUnfinished;
}

[[gnu::noinline]] void LineEditor::edit(Key key) {
  constexpr int kSeparators = kBlank | kPunctuation;
  switch (key) {
    case control('A'):
      cursor_ = 0;
      break;
    case control('E'):
      cursor_ = line_.size();
      break;
    case control('B'):
      cursor_ = before(cursor_);
      break;
    case control('F'):
      cursor_ = after(cursor_);
      break;
    case meta('b'):
    case meta('f'):
    case meta('d'):
    case meta(kBackspace): {
      const size_t edge = key == meta('f') || key == meta('d')
                              ? skip_forwards(skip_forwards(cursor_, kSeparators), kAlphanumeric)
                              : skip_backwards(skip_backwards(cursor_, kSeparators), kAlphanumeric);
      if (key == meta('b') || key == meta('f')) {
        cursor_ = edge;
      } else {
        kill_to(edge);
      }
      break;
    }
    case kBackspace:
      replace(before(cursor_), cursor_, "");
      break;
    case control('D'):
    case kDelete:
      replace(cursor_, after(cursor_), "");
      break;
    case control('K'):
      kill_to(line_.size());
      break;
    case control('U'):
      kill_to(0);
      break;
    case control('W'):
      kill_to(skip_backwards(skip_backwards(cursor_, kBlank), ~kBlank));
      break;
    case control('Y'):
      insert(killed_.c_str());
      break;
    case control('T'): {
      const size_t end = after(cursor_);
      const size_t second = before(end);
      const size_t first = before(second);
      if (cursor_ == 0) break;
      Text swapped;
      swapped.append(slice(line_.view(), second, end));
      swapped.append(slice(line_.view(), first, second));
      replace(first, end, swapped.c_str());
      break;
    }
    case control('_'):
      undo();
      break;
    case control('P'):
      recall(recalled_ - 1);
      break;
    case control('N'):
      recall(recalled_ + 1);
      break;
    case meta('.'):
      if (history_.first() < history_.end()) {
        const char* word = history_[history_.end() - 1].data();
        for (const char* next = word; *next != '\0'; ++next) {
          if (next[0] == ' ' && next[1] != ' ' && next[1] != '\0') word = next + 1;
        }
        insert(word);
      }
      break;
    case control('L'):
      leave_line(options_.dumb_terminal ? "\n" : "\033[H\033[J");
      break;
    case '\t':
      complete_word();
      break;
    case kEscape:
      if (options_.vi && !command_mode_) {
        command_mode_ = true;
        cursor_ = before(cursor_);
      }
      break;
    case control('V'):
      insert(KeyText(std::max(keyboard_.read_byte(), 0)).bytes);
      break;
    default:
      if (is_text(key)) insert(KeyText(key).bytes);
  }
}

void LineEditor::replace(size_t from, size_t to, const char* text) {
  if (!std::exchange(within_change_, true)) {
    undo_line_.assign(line_);
    undo_cursor_ = cursor_;
  }
  const size_t size = std::strlen(text);
  line_.replace(from, to, {text, size});
  cursor_ = from + size;
  // Bytes that were no character apart may be one together; the cursor must not rest inside it.
  if (cursor_ > 0 && (line_[cursor_] & 0x80)) cursor_ = after(before(cursor_));
}

void LineEditor::kill_to(size_t offset) {
  const size_t from = std::min(offset, cursor_);
  const size_t to = std::max(offset, cursor_);
  has_killed_ = joins_kills_ || from < to;
  if (from == to) return;
  if (!joins_kills_ || options_.vi) killed_.clear();
  const size_t place = offset < cursor_ ? 0 : killed_.size();
  killed_.replace(place, place, slice(line_.view(), from, to));
  replace(from, to, "");
}

void LineEditor::undo() {
  Text earlier;
  earlier.assign(undo_line_);
  undo_line_.assign(line_);
  line_.assign(earlier);
  std::swap(cursor_, undo_cursor_);
}

void LineEditor::recall(long number) {
  const long end = history_.end();
  if (number < history_.first() || number > end) return;
  if (recalled_ == end) draft_.assign(line_);
  recalled_ = number;
  line_.assign(number == end ? draft_.view() : history_[number]);
  undo_line_.assign(line_);
  undo_cursor_ = cursor_ = command_mode_ ? 0 : line_.size();
}

bool LineEditor::find_in_history(long from, int direction) {
  for (long number = from; number >= history_.first() && number < history_.end(); number += direction) {
    const char* const command = history_[number].data();
    if (const char* const found = find_text(command, pattern_.view())) {
      recall(number);
      cursor_ = before(after(found - command));
      return true;
    }
  }
  return false;
}

// Returns the key that ended the search, which then has its usual effect.
Key LineEditor::search_history() {
  const long start = recalled_;
  Text last_pattern;
  last_pattern.assign(pattern_);
  pattern_.clear();
  bool found = true;
  Key key = 0;
  for (;;) {
    search_label_ = found ? "(reverse-i-search)'" : "(failed reverse-i-search)'";
    key = next_key();
    long from = std::min(recalled_, history_.end() - 1);
    if (key == control('R')) {
      if (pattern_.empty()) pattern_.assign(last_pattern);
      from = recalled_ - 1;
    } else if (key == kBackspace) {
      pattern_.truncate(previous_glyph(pattern_.c_str(), pattern_.size()));
      from = history_.end() - 1;
    } else if (is_text(key)) {
      pattern_.append(KeyText(key).bytes);
    } else {
      break;
    }
    found = find_in_history(from, -1);
  }
  search_label_ = nullptr;
  if (key == control('G')) recall(start);
  return key;
}

void LineEditor::complete_word() {
  // A tab that indents, or is pasted into a here-document or a quotation, is text.
  const bool at_start = skip_backwards(cursor_, kBlank) == 0;
  const bool pasted = keyboard_.has_input() && keyboard_.queued[0] != '\t';
  if (options_.continuation ? at_start || keyboard_.has_input() : at_start && pasted) return insert("\t");

  Matches matches;
  Text text;
  text.assign(slice(line_.view(), 0, cursor_));
  if (complete(text, vocabulary_, matches) && pasted && matches.names.empty()) text.append('\t');
  if (text.size() > cursor_) {
    insert(text.c_str() + cursor_);
  } else if (previous_key_ == '\t' && !matches.names.empty()) {
    leave_line("\n");
    text.clear();
    append_columns(text, matches.names, screen_.columns());
    console_.write(text.view());
  }
}

size_t LineEditor::after(size_t offset) const { return offset + first_glyph(line_.c_str() + offset).size; }

size_t LineEditor::before(size_t offset) const { return previous_glyph(line_.c_str(), offset); }

int LineEditor::kind_at(size_t offset) const {
  const unsigned char byte = line_[offset];
  if (byte <= ' ') return byte == '\0' ? 0 : kBlank;
  return is_name_char(byte) || byte >= 0x80 ? kAlphanumeric : kPunctuation;
}

size_t LineEditor::skip_forwards(size_t offset, int kinds) const {
  while (kind_at(offset) & kinds) offset = after(offset);
  return offset;
}

size_t LineEditor::skip_backwards(size_t offset, int kinds) const {
  while (offset > 0 && (kind_at(before(offset)) & kinds)) offset = before(offset);
  return offset;
}

}  // namespace simi::interactive
