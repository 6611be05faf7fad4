// The commands of `set -o vi` (XCU sh, "vi Line Editing Command Mode"). The motions are in vi_motions.cpp.
#include <algorithm>

#include "shell/base/text.h"
#include "shell/interactive/line_editor.h"

namespace simi::interactive {
namespace {

constexpr int kLargestNumber = 99'999'999;
constexpr int kMostRepeats = 9999;

}  // namespace

void LineEditor::start_vi_command() {
  if (within_change_) {
    last_change_.keys = keyboard_.recorded;
    last_change_.count = count_;
  }
  within_change_ = overwrites_ = false;
  count_ = 0;
  keyboard_.recorded.clear();
  if (cursor_ == line_.size()) cursor_ = before(cursor_);
}

// Multiplies the count by the number that starts with `key`, if one does, and returns the key after it.
Key LineEditor::read_count(Key key) {
  int number = 0;
  for (; is_digit(key) && (key != '0' || number > 0); key = next_key()) {
    number = std::min(number * 10 + digit_value(key), kLargestNumber);
    keyboard_.recorded.pop_back();  // `.` may give another count.
  }
  if (number > 0) count_ = count_ == 0 ? number : repeats() * std::min(number, kMostRepeats);
  return key;
}

int LineEditor::repeats() const { return std::clamp(count_, 1, kMostRepeats); }

// Reads the character that a command needs, which is then the keyboard's text.
bool LineEditor::read_character() {
  const Key key = next_key();
  if (!is_text(key)) deferred_key_ = key;
  return is_text(key);
}

bool LineEditor::vi_command(Key key) {
  key = read_count(key);
  switch (key) {
    case 'i':
      return enter_insert_mode(cursor_);
    case 'a':
      return enter_insert_mode(after(cursor_));
    case 'I':
      return enter_insert_mode(0);
    case 'A':
      return enter_insert_mode(line_.size());
    case 'R':
      overwrites_ = true;
      return enter_insert_mode(cursor_);
    case 'c':
    case 'd':
    case 'y':
      return vi_operator(key, read_count(next_key()));
    case 'x':
      return vi_operator('d', 'l');
    case 'X':
      return vi_operator('d', 'h');
    case 'D':
      return vi_operator('d', '$');
    case 's':
      return vi_operator('c', 'l');
    case 'C':
      return vi_operator('c', '$');
    case 'S':
      return vi_operator('c', 'c');
    case 'Y':
      return vi_operator('y', '$');
    case 'p':
      return vi_put(after(cursor_));
    case 'P':
      return vi_put(cursor_);
    case 'r':
      return vi_replace();
    case '~':
      return vi_switch_case();
    case '_':
      return vi_append_word();
    case '#':
      return vi_comment();
    case '.':
      return vi_repeat();
    case 'u':
      undo();
      return true;
    case 'U':
      begin_change();
      line_ = original_line_;
      cursor_ = 0;
      return true;
    case '=':
    case '\\':
    case '*':
      return vi_expand(key);
    case '@':
      return read_character() && keyboard_.replay(vocabulary_.alias(join({"_", keyboard_.text()})));
    case 'k':
    case '-':
      return recall(recalled_ - std::max(count_, 1));
    case 'j':
    case '+':
      if (recall(recalled_ + std::max(count_, 1))) return true;
      recall(history_.end());
      return false;
    case 'G':
      return count_ < history_.end() && recall(count_ > 0 ? count_ : history_.first());
    case 'v':
      if (count_ > 0 && !(count_ < history_.end() && recall(count_))) return false;
      reading_ = Reading::kLineForEditor;
      return true;
    case '/':
    case '?':
      return read_vi_pattern(key) && find_vi_pattern(last_search_.backwards);
    case 'n':
      return find_vi_pattern(last_search_.backwards);
    case 'N':
      return find_vi_pattern(!last_search_.backwards);
    default:
      return vi_move(key);
  }
}

bool LineEditor::enter_insert_mode(size_t offset) {
  cursor_ = offset;
  command_mode_ = false;
  return true;
}

bool LineEditor::vi_operator(Key operation, Key motion) {
  size_t from = 0;
  size_t to = line_.size();
  if (motion != operation) {
    std::optional<size_t> target;
    if (operation == 'c' && (motion == 'w' || motion == 'W') && (kind_at(cursor_) & kNotBlank)) {
      // `cw` spares the blanks after the word, even a word of one character.
      const size_t last = before(skip_forwards(cursor_, motion == 'w' ? kind_at(cursor_) : kNotBlank));
      motion = motion == 'w' ? Key{'e'} : Key{'E'};
      target = vi_motion(motion, last, repeats() - 1);
    } else {
      target = vi_motion(motion, cursor_, repeats());
    }
    if (!target) return false;
    const bool includes_target = *target >= cursor_ && contains("eEft;,", static_cast<char>(motion));
    from = std::min(cursor_, *target);
    to = includes_target ? after(*target) : std::max(cursor_, *target);
  }
  if (from < to) killed_ = slice(line_, from, to);
  if (operation == 'c' || (operation == 'd' && from < to)) replace(from, to, "");
  return operation == 'c' ? enter_insert_mode(cursor_) : from < to;
}

bool LineEditor::vi_put(size_t offset) {
  if (killed_.empty()) return false;
  cursor_ = offset;
  for (int count = repeats(); count > 0; --count) insert(killed_);
  cursor_ = before(cursor_);
  return true;
}

bool LineEditor::vi_replace() {
  if (!read_character() || line_.empty()) return false;
  for (int count = repeats(); count > 0 && cursor_ < line_.size(); --count) {
    replace(cursor_, after(cursor_), keyboard_.text());
  }
  cursor_ = before(cursor_);
  return true;
}

bool LineEditor::vi_switch_case() {
  constexpr char kCaseBit = 'a' - 'A';
  begin_change();
  for (int count = repeats(); count > 0 && cursor_ < line_.size(); --count) {
    if (is_letter(line_[cursor_])) line_[cursor_] ^= kCaseBit;
    cursor_ = after(cursor_);
  }
  return !line_.empty();
}

bool LineEditor::vi_append_word() {
  const std::string_view word = previous_word(count_);
  if (word.empty()) return false;
  enter_insert_mode(after(cursor_));
  insert(join({" ", word}));
  return true;
}

bool LineEditor::vi_comment() {
  for (size_t offset = line_.size() + 1; offset-- > 0;) {
    if (offset == 0 || line_[offset - 1] == '\n') replace(offset, offset, "#");
  }
  reading_ = Reading::kLine;
  return true;
}

bool LineEditor::vi_repeat() {
  const int count = count_ > 0 ? count_ : last_change_.count;
  return !last_change_.keys.empty() && keyboard_.replay(last_change_.keys) &&
         (count == 0 || keyboard_.replay(Decimal(count)));
}

// `=` lists the pathnames that the word at the cursor matches, `*` inserts them, and `\` what they share.
bool LineEditor::vi_expand(Key key) {
  const size_t end = skip_forwards(cursor_, kNotBlank);
  Matches matches;
  const size_t start = expand_last_word(slice(line_, 0, end), vocabulary_, matches);
  if (matches.names.empty()) return false;
  if (key == '=') {
    list(matches);
    return true;
  }
  std::string text;
  if (key == '*') {
    for (std::string_view name : matches.names) {
      if (!text.empty()) text += ' ';
      if (name.ends_with('/')) name.remove_suffix(1);
      append_quoted(text, name);
    }
  } else {
    append_quoted(text, matches.common_prefix());
    if (text.empty()) return false;
    if (matches.names.size() == 1 && text.back() != '/') text += ' ';
  }
  replace(start, end, text);
  return enter_insert_mode(cursor_);
}

}  // namespace simi::interactive
