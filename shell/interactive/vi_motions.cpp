// The motions of `set -o vi` (XCU sh, "vi Line Editing Command Mode"). One that includes the character that
// it lands on gives the offset of that character, and vi_operator() knows which those are.
#include "shell/base/text.h"
#include "shell/interactive/line_editor.h"

namespace simi::interactive {

bool LineEditor::vi_move(Key key) {
  const std::optional<size_t> target = vi_motion(key, cursor_, repeats());
  if (!target) return false;
  const size_t start = cursor_;
  cursor_ = *target == line_.size() ? before(*target) : *target;
  return cursor_ != start || contains("0^$|tT;,", static_cast<char>(key));
}

std::optional<size_t> LineEditor::vi_motion(Key key, size_t offset, int count) {
  if (key == 'f' || key == 'F' || key == 't' || key == 'T') {
    if (!read_character()) return std::nullopt;
    last_find_.character = keyboard_.text();
    last_find_.forwards = key == 'f' || key == 't';
    last_find_.stops_short = key == 't' || key == 'T';
    key = ';';
  }
  if (!is_text(key) && key != kBackspace) deferred_key_ = key;
  if (key == ';') return vi_find(last_find_.forwards, offset, count);
  if (key == ',') return vi_find(!last_find_.forwards, offset, count);
  if (key == '|') return vi_motion('l', 0, count - 1);
  std::optional<size_t> target = offset;
  for (; target && count > 0; --count) target = vi_step(key, *target);
  return target;
}

std::optional<size_t> LineEditor::vi_step(Key key, size_t offset) const {
  // A capital makes one word, a bigword, of everything between blanks.
  const auto word_at = [&](size_t place) { return key <= 'Z' ? kNotBlank : kind_at(place) & kNotBlank; };
  if (key == 'h' || key == kBackspace) return before(offset);
  if (key == 'l' || key == ' ') return after(offset);
  if (key == '0') return 0;
  if (key == '^') return skip_forwards(0, kBlank);
  if (key == '$') return line_.size();
  if (key == 'w' || key == 'W') return skip_forwards(skip_forwards(offset, word_at(offset)), kBlank);
  if (key == 'e' || key == 'E') {
    offset = skip_forwards(after(offset), kBlank);
    return before(skip_forwards(offset, word_at(offset)));
  }
  if (key == 'b' || key == 'B') {
    offset = skip_backwards(offset, kBlank);
    return skip_backwards(offset, word_at(before(offset)));
  }
  return std::nullopt;
}

std::optional<size_t> LineEditor::vi_find(bool forwards, size_t offset, int count) const {
  if (last_find_.character.empty()) return std::nullopt;
  size_t previous = offset;
  while (count > 0) {
    previous = offset;
    offset = forwards ? after(offset) : before(offset);
    if (offset == previous) return std::nullopt;
    if (drop(line_, offset).starts_with(last_find_.character)) --count;
  }
  return last_find_.stops_short ? previous : offset;
}

}  // namespace simi::interactive
