#include "shell/interactive/line_editor.h"

#include <algorithm>
#include <utility>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"

namespace simi::interactive {

Reading LineEditor::read_line(std::string_view prompt, const EditingOptions& options) {
  prompt_ = prompt;
  options_ = options;
  line_.clear();
  undo_line_.clear();
  original_line_.clear();
  cursor_ = undo_cursor_ = 0;
  within_change_ = command_mode_ = overwrites_ = false;
  count_ = 0;
  previous_key_ = kUnknownKey;
  recalled_ = history_.end();
  keyboard_.special = options.special;
  keyboard_.recorded = "i";  // To vi's `.`, the first typing is an insertion.
  screen_.dumb = options.dumb_terminal;
  screen_.reset();
  refresh();
  bracket_pastes(true);
  for (reading_ = Reading::kUnfinished; reading_ == Reading::kUnfinished;) {
    joins_kills_ = std::exchange(has_killed_, false);
    if (command_mode_) start_vi_command();
    const Key key = next_key();
    handle(key);
    previous_key_ = key;
  }
  keyboard_.stop_replay();
  bracket_pastes(false);
  leave_line(reading_ == Reading::kInterrupted ? "^C" : "\n");
  return reading_;
}

void LineEditor::bracket_pastes(bool on) {
  if (!options_.dumb_terminal) console_.write(on ? kBracketPastes : kPlainPastes);
}

Key LineEditor::next_key(bool escape_is_key) {
  if (const std::optional<Key> key = std::exchange(deferred_key_, std::nullopt)) return *key;
  // Text that comes all at once is drawn once, not after every byte.
  if (!keyboard_.has_input()) refresh();
  return keyboard_.read_key(escape_is_key || options_.vi);
}

void LineEditor::refresh() {
  screen_.resize(console_.size());
  std::string text = prompt_;
  append_visible(text, slice(line_, 0, cursor_), !options_.dumb_terminal);
  const size_t cursor = text.size();
  append_visible(text, drop(line_, cursor_), !options_.dumb_terminal);
  screen_.show(text, cursor);
}

void LineEditor::leave_line(std::string_view mark) {
  const ScopedValue at_end(cursor_, line_.size());
  refresh();
  console_.write(mark);
  screen_.reset();
}

void LineEditor::handle(Key key) {
  if (key == '\n') {
    reading_ = Reading::kLine;
  } else if (key == control('C')) {
    reading_ = Reading::kInterrupted;
  } else if (key == kHangUp || (key == control('D') && line_.empty())) {
    reading_ = Reading::kEndOfFile;
  } else if (!command_mode_ || !(is_text(key) || key == kBackspace)) {
    // One undo takes back a run of typing; in vi mode, all that one command began.
    if (!options_.vi && !(is_text(key) && is_text(previous_key_))) within_change_ = false;
    edit(key);
  } else if (!vi_command(key)) {
    keyboard_.stop_replay();  // Text that was to be inserted must not be taken for commands.
    console_.write("\a");
  }
}

void LineEditor::edit(Key key) {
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
      cursor_ = start_of_word();
      break;
    case meta('f'):
      cursor_ = end_of_word();
      break;
    case meta(kBackspace):
      return kill_to(start_of_word());
    case meta('d'):
      return kill_to(end_of_word());
    case kBackspace:
      return replace(before(cursor_), cursor_, "");
    case control('D'):
    case kDelete:
      return replace(cursor_, after(cursor_), "");
    case control('K'):
      return kill_to(line_.size());
    case control('U'):
      if (options_.vi) cursor_ = line_.size();  // XCU sh: the kill character clears the whole line.
      return kill_to(0);
    case control('W'):
      return kill_to(skip_backwards(skip_backwards(cursor_, kBlank), kNotBlank));
    case control('Y'):
      return insert(killed_);
    case control('T'):
      return transpose();
    case control('_'):
      return undo();
    case control('P'):
      recall(recalled_ - 1);
      break;
    case control('N'):
      recall(recalled_ + 1);
      break;
    case control('R'):
      return search_as_typed();
    case meta('.'):
      return insert(previous_word(0));
    case control('L'):
      return leave_line(options_.dumb_terminal ? "\n" : "\033[H\033[J");
    case '\t':
      return complete_word();
    case kEscape:
      if (options_.vi && !std::exchange(command_mode_, true)) cursor_ = before(cursor_);
      break;
    case control('V'):
      if (keyboard_.peek(Console::kForever) > 0) {
        const char byte = static_cast<char>(keyboard_.read_byte());
        insert({&byte, 1});
      }
      break;
    case kPaste:
      return insert(keyboard_.text());
    default:
      if (is_text(key)) replace(cursor_, overwrites_ ? after(cursor_) : cursor_, keyboard_.text());
  }
}

void LineEditor::transpose() {
  if (cursor_ == 0) return;
  const size_t end = after(cursor_);
  const size_t second = before(end);
  const size_t first = before(second);
  replace(first, end, join({slice(line_, second, end), slice(line_, first, second)}));
}

void LineEditor::complete_word() {
  // A tab that indents, or is pasted without brackets into a here-document or a quotation, is text.
  const bool at_start = skip_backwards(cursor_, kBlank) == 0;
  const bool pasted = keyboard_.has_input() && keyboard_.peek() != '\t';
  if (options_.continuation ? at_start || keyboard_.has_input() : at_start && pasted) return insert("\t");

  Matches matches;
  const Completion completion = complete(slice(line_, 0, cursor_), vocabulary_, matches);
  if (!completion.addition.empty()) {
    insert(completion.addition);
  } else if (matches.names.empty()) {
    if (completion.is_in_quotes && pasted) insert("\t");
  } else if (previous_key_ == '\t') {
    list(matches);
  }
}

void LineEditor::list(const Matches& matches) {
  leave_line("\n");
  console_.write(in_columns(matches.names, screen_.columns()));
}

void LineEditor::begin_change() {
  // XCU sh: in vi mode, a command from the history that is changed takes the place of the new line.
  if (options_.vi && recalled_ != history_.end()) {
    recalled_ = history_.end();
    original_line_ = line_;
  }
  if (std::exchange(within_change_, true)) return;
  undo_line_ = line_;
  undo_cursor_ = cursor_;
}

void LineEditor::replace(size_t from, size_t to, std::string_view text) {
  begin_change();
  line_.replace(from, to - from, text);
  cursor_ = from + text.size();
  // Bytes that were no character apart may be one together; the cursor must not rest inside it.
  if (cursor_ > 0 && !is_ascii(line_[cursor_])) cursor_ = after(before(cursor_));
}

void LineEditor::kill_to(size_t offset) {
  const size_t from = std::min(offset, cursor_);
  const size_t to = std::max(offset, cursor_);
  has_killed_ = joins_kills_ || from < to;
  if (from == to) return;
  if (!joins_kills_ || options_.vi) killed_.clear();
  const std::string_view text = slice(line_, from, to);
  killed_ = offset < cursor_ ? join({text, killed_}) : join({killed_, text});
  replace(from, to, "");
}

void LineEditor::undo() {
  line_.swap(undo_line_);
  std::swap(cursor_, undo_cursor_);
}

size_t LineEditor::after(size_t offset) const { return offset + first_glyph(drop(line_, offset)).size; }

size_t LineEditor::before(size_t offset) const { return previous_glyph(line_, offset); }

LineEditor::Kinds LineEditor::kind_at(size_t offset) const {
  if (offset == line_.size()) return 0;
  const char byte = line_[offset];
  if (is_name_char(byte) || !is_ascii(byte)) return kAlphanumeric;
  return byte <= ' ' ? kBlank : kPunctuation;
}

size_t LineEditor::skip_forwards(size_t offset, Kinds kinds) const {
  while (kind_at(offset) & kinds) offset = after(offset);
  return offset;
}

size_t LineEditor::skip_backwards(size_t offset, Kinds kinds) const {
  while (offset > 0 && (kind_at(before(offset)) & kinds)) offset = before(offset);
  return offset;
}

size_t LineEditor::end_of_word() const {
  return skip_forwards(skip_forwards(cursor_, kBlank | kPunctuation), kAlphanumeric);
}

size_t LineEditor::start_of_word() const {
  return skip_backwards(skip_backwards(cursor_, kBlank | kPunctuation), kAlphanumeric);
}

}  // namespace simi::interactive
