// The command mode of `set -o vi` (XCU sh, "vi Line Editing Command Mode").
#include <algorithm>
#include <cstring>

#include "shell/base/text.h"
#include "shell/interactive/line_editor.h"

namespace simi::interactive {
namespace {

constexpr int kLargestCount = 9999;
constexpr Key kLowerCase = 0x20;

// Commands that are short for an operator and a motion.
constexpr char kAbbreviations[][4] = {"xdl", "Xdh", "Dd$", "Cc$", "Scc", "scl", "Yy$"};

// A switch over keys this far apart would become a table of nearly a kilobyte.
bool is_one_of(Key key, const char* keys) {
  return key >= ' ' && key < 0x80 && std::strchr(keys, static_cast<int>(key)) != nullptr;
}

}  // namespace

// Multiplies `count` by the number that starts with `key`, if one does, and returns the key after it.
Key LineEditor::vi_count(Key key, int& count) {
  int number = 0;
  for (; key >= (number == 0 ? '1' : '0') && key <= '9'; key = next_key()) {
    number = std::min<int>(number * 10 + (key - '0'), kLargestCount);
  }
  if (number != 0) count = std::min(count * number, kLargestCount);
  return key;
}

bool LineEditor::vi_find(Key direction, size_t& offset) const {
  const KeyText target(find_target_);
  const bool forwards = direction & kLowerCase;
  do {
    const size_t next = forwards ? after(offset) : before(offset);
    if (next == offset) return false;
    offset = next;
  } while (std::strncmp(line_.c_str() + offset, target.bytes, std::strlen(target.bytes)) != 0);
  return true;
}

// Moves `offset`; false if `key` is no motion or it leads nowhere. A motion that includes the character
// it lands on leaves `offset` there, and vi_operator() knows which those are.
bool LineEditor::vi_motion(Key key, int count, size_t& offset) {
  if (is_one_of(key, "fFtT;,")) {
    if (key >= 'A') {
      find_direction_ = key;
      find_target_ = next_key();
    }
    if (!is_text(find_target_)) return false;
    key = find_direction_ ^ (key == ',' ? kLowerCase : 0);
    while (count-- > 0) {
      if (!vi_find(key, offset)) return false;
    }
    if (key == 't') offset = before(offset);
    if (key == 'T') offset = after(offset);
    return true;
  }
  if (key == '|') offset = 0, key = 'l', --count;
  // A capital makes one word of everything between blanks.
  const int word = key & kLowerCase ? 0 : ~kBlank;
  while (count-- > 0) {
    if (key == 'h' || key == kBackspace) {
      offset = before(offset);
    } else if (is_one_of(key, "l ")) {
      offset = after(offset);
    } else if (is_one_of(key, "0^")) {
      offset = skip_forwards(0, key == '^' ? kBlank : 0);
    } else if (key == '$') {
      offset = line_.size();
    } else if (is_one_of(key, "wW")) {
      if (kind_at(offset) != kBlank) offset = skip_forwards(offset, kind_at(offset) | word);
      offset = skip_forwards(offset, kBlank);
    } else if (is_one_of(key, "eE")) {
      offset = skip_forwards(after(offset), kBlank);
      offset = before(skip_forwards(offset, kind_at(offset) | word));
    } else if (is_one_of(key, "bB")) {
      offset = skip_backwards(offset, kBlank);
      offset = skip_backwards(offset, kind_at(before(offset)) | word);
    } else {
      return false;
    }
  }
  return true;
}

Key LineEditor::vi_operator(Key operation, Key motion, int count) {
  size_t offset = cursor_;
  const size_t cursor = cursor_;
  if (motion == operation) {
    cursor_ = 0;
    offset = line_.size();
  } else {
    if (operation == 'c' && (motion | kLowerCase) == 'w' && kind_at(offset) > kBlank) {
      // `cw` spares the blanks after the word, even a word of one character.
      offset = before(skip_forwards(offset, motion == 'w' ? kind_at(offset) : ~kBlank));
      motion -= 'w' - 'e';
      --count;
    }
    if (!vi_motion(motion, count, offset)) {
      // If `.` is repeating a change, the text that was to be inserted must not be taken for commands.
      keyboard_.queued.replace(0, keyboard_.queued.view().find(kEscape) + 1, "");
      return is_text(motion) ? kUnknownKey : motion;
    }
    if (offset >= cursor_ && is_one_of(motion, "eEft;,")) offset = after(offset);
  }
  if (operation == 'y') {
    killed_.assign(slice(line_.view(), std::min(offset, cursor_), std::max(offset, cursor_)));
    cursor_ = cursor;
  } else {
    kill_to(offset);
  }
  if (operation == 'c') command_mode_ = false;
  return kUnknownKey;
}

Key LineEditor::vi_command(Key key) {
  int count = 1;
  key = vi_count(key, count);
  for (const auto& abbreviation : kAbbreviations) {
    if (key == static_cast<Key>(abbreviation[0])) return vi_operator(abbreviation[1], abbreviation[2], count);
  }
  if (is_one_of(key, "cdy")) {
    const Key motion = vi_count(next_key(), count);
    return vi_operator(key, motion, count);
  }
  if (is_one_of(key, "iaIA")) {
    command_mode_ = false;
    return key == 'a' ? control('F') : key == 'I' ? control('A') : key == 'A' ? control('E') : kUnknownKey;
  }
  if (is_one_of(key, "pPr~u.#")) return vi_change(key, count);
  if (is_one_of(key, "k-j+")) {
    recall(recalled_ + (is_one_of(key, "k-") ? -count : count));
    return kUnknownKey;
  }
  if (key == '/') {
    key = search_history();
    return key == '\n' ? control('A') : key;
  }
  if (is_one_of(key, "nN")) {
    const int direction = key == 'n' ? -1 : 1;
    find_in_history(recalled_ + direction, direction);
    return control('A');
  }
  size_t offset = cursor_;
  if (!vi_motion(key, count, offset)) return is_text(key) ? kUnknownKey : key;
  cursor_ = offset;
  return kUnknownKey;
}

// The changes that take no motion.
Key LineEditor::vi_change(Key key, int count) {
  if (is_one_of(key, "pP") && !killed_.empty()) {
    if (key == 'p') cursor_ = after(cursor_);
    while (count-- > 0) insert(killed_.c_str());
    return control('B');
  }
  if (key == 'r') {
    key = next_key();
    if (!is_text(key)) return key;
    while (count-- > 0 && cursor_ < line_.size()) replace(cursor_, after(cursor_), KeyText(key).bytes);
    return control('B');
  }
  for (; key == '~' && count > 0 && cursor_ < line_.size(); --count) {
    const char byte = line_[cursor_];
    if (is_letter(byte)) {
      replace(cursor_, cursor_ + 1, KeyText(byte ^ kLowerCase).bytes);
    } else {
      cursor_ = after(cursor_);
    }
  }
  if (key == '.' && keyboard_.queued.empty()) keyboard_.queued.assign(last_change_);
  if (key == '#') replace(0, 0, "#");
  return key == '#' ? '\n' : key == 'u' ? control('_') : kUnknownKey;
}

}  // namespace simi::interactive
