#include "shell/interactive/screen.h"

#include <algorithm>
#include <cstring>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// The length of the escape sequence at `text` (ECMA-48), such as a colour or a window title in a prompt.
unsigned escape_sequence_size(const char* text) {
  const char* end = text + 1;
  if (*end == ']' || *end == 'k') {
    while (!std::strchr("\a\033", *end)) ++end;  // The terminator is a control or a sequence of its own.
  } else {
    const char first_final = *end == '[' ? (++end, '@') : '0';
    while (*end >= ' ' && *end < first_final) ++end;
    if (*end != '\0') ++end;
  }
  return end - text;
}

}  // namespace

void Screen::step(const char* text, Place& place) const {
  text += place.offset;
  Glyph glyph = first_glyph(text);
  if (*text == '\033') glyph.size = escape_sequence_size(text);
  if (*text == '\n') ++place.row;
  if (*text == '\n' || *text == '\r') place.column = 0;
  if (*text == '\t') place.column = std::min((place.column | 7) + 1, window_.columns - 1);
  place.offset += glyph.size;
  if (glyph.width <= 0) return;
  place.column += glyph.width;
  if (place.column >= window_.columns && !dumb) {
    // A wide character that does not fit goes to the next row whole.
    place.column = place.column > window_.columns ? glyph.width : 0;
    ++place.row;
  }
}

Screen::Place Screen::locate(const char* text, size_t offset) const {
  Place place{0, first_column_, 0};
  while (place.offset < offset) step(text, place);
  return place;
}

void Screen::move(int distance, char backwards, char forwards) {
  if (distance == 0) return;
  output_.append("\033[");
  output_.append(Decimal(distance < 0 ? -distance : distance));
  output_.append(distance < 0 ? backwards : forwards);
}

void Screen::move_to(const Place& place) {
  const int distance = place.column - cursor_.column;
  if (!dumb) {
    move(place.row - cursor_.row, 'A', 'B');
    move(distance, 'D', 'C');
  } else if (distance < 0) {
    for (int i = distance; i < 0; ++i) output_.append('\b');
  } else if (distance > 0) {
    output_.append(slice(shown_.view(), cursor_.offset, place.offset));
  }
  cursor_ = place;
}

void Screen::erase_from(const Place& place) {
  move_to(place);
  if (dumb) {
    cursor_ = locate(shown_.c_str(), shown_.size());
    for (int i = place.column; i < cursor_.column; ++i) output_.append(' ');
    move_to(place);
  } else if (place.offset < shown_.size()) {
    output_.append("\033[J");
  }
  shown_.truncate(place.offset);
}

void Screen::erase_all() {
  erase_from({top_row_, 0, 0});
  reset();
}

void Screen::reset() {
  shown_.clear();
  cursor_ = {};
  first_column_ = top_row_ = 0;
}

void Screen::resize(WindowSize window) {
  const Place end = locate(shown_.c_str(), shown_.size());
  window_ = window;
  const Place new_end = locate(shown_.c_str(), shown_.size());
  if (new_end.row == end.row && new_end.column == end.column) return;
  // Most terminals wrap their rows afresh, and the cursor stays with its character.
  cursor_ = locate(shown_.c_str(), cursor_.offset);
  top_row_ = 0;
  erase_all();
}

void Screen::correct_column(int column) {
  first_column_ = (first_column_ + column - cursor_.column + window_.columns) % window_.columns;
  cursor_ = locate(shown_.c_str(), cursor_.offset);
}

void Screen::show(const Text& text, size_t cursor) {
  const char* const start = text.c_str();
  Place place = locate(start, 0);
  for (Place next = place, old = place; start[place.offset] != '\0'; place = next) {
    step(start, next);
    step(shown_.c_str(), old);
    if (next.offset != old.offset ||
        std::memcmp(start + place.offset, shown_.c_str() + place.offset, next.offset - place.offset) != 0) {
      break;
    }
  }
  Place target = locate(start, cursor);
  if (std::min(place.row, target.row) < top_row_) {
    erase_all();
    return show(text, cursor);
  }
  if (place.offset < shown_.size()) erase_from(place);

  // Of a line taller than the window, no more is drawn than leaves the cursor in view.
  const int last_row = std::max(top_row_ + window_.rows - 1, target.row);
  for (Place next = place; start[place.offset] != '\0'; place = next) {
    step(start, next);
    if (next.row > last_row) break;
    move_to(place);
    const char* const glyph = start + place.offset;
    shown_.append({glyph, next.offset - place.offset});
    output_.append({glyph, next.offset - place.offset});
    // A terminal leaves its cursor on a full row until one more character comes.
    const bool filled_row = next.column == 0 && next.row > place.row && *glyph != '\n';
    if (filled_row && (static_cast<unsigned char>(start[next.offset]) < ' ' || next.row == last_row)) {
      output_.append(" \b");
    }
    cursor_ = next;
  }
  if (!dumb) top_row_ = std::max(top_row_, place.row - window_.rows + 1);
  move_to(target);
  console_.write(output_.view());
  output_.clear();
}

}  // namespace simi::interactive
