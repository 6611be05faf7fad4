#include "shell/interactive/screen.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/interactive/characters.h"

namespace simi::interactive {
namespace {

// The length of the escape sequence at `text` (ECMA-48), such as a colour or a window title in a prompt.
size_t escape_sequence_size(std::string_view text) {
  const char kind = text.size() > 1 ? text[1] : '\0';
  size_t end = 1;
  if (kind == ']' || kind == 'k') {
    // The terminator is a control or a sequence of its own.
    while (end < text.size() && text[end] != '\a' && text[end] != '\033') ++end;
    return end;
  }
  const char first_final = kind == '[' ? '@' : '0';
  if (kind == '[') ++end;
  while (end < text.size() && text[end] >= ' ' && text[end] < first_final) ++end;
  return std::min(end + 1, text.size());
}

}  // namespace

void Screen::step(std::string_view text, Place& place) const {
  constexpr int kTabStop = 8;
  text.remove_prefix(place.offset);
  if (text.empty()) return;
  const Glyph glyph = first_glyph(text);
  if (text[0] == '\n') ++place.row;
  if (text[0] == '\n' || text[0] == '\r') place.column = 0;
  if (text[0] == '\t') place.column = std::min((place.column / kTabStop + 1) * kTabStop, window_.columns - 1);
  place.offset += text[0] == '\033' ? escape_sequence_size(text) : glyph.size;
  if (glyph.width <= 0) return;
  place.column += glyph.width;
  if (place.column >= window_.columns && !dumb) {
    // A wide character that does not fit goes to the next row whole.
    place.column = place.column > window_.columns ? glyph.width : 0;
    ++place.row;
  }
}

Screen::Place Screen::locate(std::string_view text, size_t offset) const {
  Place place;
  while (place.offset < offset) step(text, place);
  return place;
}

void Screen::move(int distance, char backwards, char forwards) {
  if (distance == 0) return;
  output_ += join({"\033[", Decimal(distance < 0 ? -distance : distance)});
  output_ += distance < 0 ? backwards : forwards;
}

void Screen::move_to(const Place& place) {
  const int distance = place.column - cursor_.column;
  if (!dumb) {
    move(place.row - cursor_.row, 'A', 'B');
    move(distance, 'D', 'C');
  } else if (distance < 0) {
    for (int i = distance; i < 0; ++i) output_ += '\b';
  } else if (distance > 0) {
    output_ += slice(shown_, cursor_.offset, place.offset);
  }
  cursor_ = place;
}

void Screen::erase_from(const Place& place) {
  move_to(place);
  if (dumb) {
    cursor_ = locate(shown_, shown_.size());
    for (int i = place.column; i < cursor_.column; ++i) output_ += ' ';
    move_to(place);
  } else if (place.offset < shown_.size()) {
    output_ += "\033[J";
  }
  shown_.erase(place.offset);
}

void Screen::erase_all() {
  erase_from({top_row_, 0, 0});
  reset();
}

void Screen::reset() {
  shown_.clear();
  cursor_ = {};
  top_row_ = 0;
}

void Screen::resize(WindowSize window) {
  const Place end = locate(shown_, shown_.size());
  knows_width_ = window.columns > 1;
  window_ = knows_width_ ? window : kUsualWindow;
  const Place new_end = locate(shown_, shown_.size());
  if (new_end.row == end.row && new_end.column == end.column) return;
  // Most terminals wrap their rows afresh, and the cursor stays with its character.
  cursor_ = locate(shown_, cursor_.offset);
  top_row_ = 0;
  erase_all();
}

void Screen::draw(std::string_view text, const Place& place, const Place& next, bool is_last_row) {
  const std::string_view glyph = slice(text, place.offset, next.offset);
  const bool wraps = next.row > place.row && glyph != "\n";
  move_to(place);
  shown_ += glyph;
  cursor_ = next;
  if (wraps && !knows_width_) {
    // The window may be wider than we take it to be, and would then not wrap here by itself.
    output_ += next.column == 0 ? join({glyph, "\n"}) : join({"\n", glyph});
    return;
  }
  output_ += glyph;
  // A terminal leaves its cursor on a full row until one more character comes.
  const bool text_follows = !is_last_row && first_glyph(drop(text, next.offset)).width != kUnprintable;
  if (wraps && next.column == 0 && !text_follows) output_ += " \b";
}

void Screen::show(std::string_view text, size_t cursor) {
  Place place;
  for (Place next, old; place.offset < text.size(); place = next) {
    step(text, next);
    step(shown_, old);
    if (slice(text, place.offset, next.offset) != slice(shown_, place.offset, old.offset)) break;
  }
  const Place target = locate(text, cursor);
  if (std::min(place.row, target.row) < top_row_) {
    erase_all();
    return show(text, cursor);
  }
  if (place.offset < shown_.size()) erase_from(place);

  // Of a line taller than the window, no more is drawn than leaves the cursor in view.
  const int last_row = std::max(top_row_ + window_.rows - 1, target.row);
  for (Place next = place; place.offset < text.size(); place = next) {
    step(text, next);
    if (next.row > last_row) break;
    draw(text, place, next, next.row == last_row);
  }
  if (!dumb) top_row_ = std::max(top_row_, place.row - window_.rows + 1);
  move_to(target);
  console_.write(output_);
  output_.clear();
}

}  // namespace simi::interactive
