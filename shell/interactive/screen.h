// Keeps the prompt and the line on the terminal up to date, sending only what has changed: a serial
// line is slow. All movement is relative, so a line that fits on one row needs no knowledge of the window.
#pragma once

#include <cstddef>

#include "shell/interactive/console.h"
#include "shell/interactive/editable_text.h"

namespace simi::interactive {

class Screen {
 public:
  explicit Screen(Console& console) : console_(console) {}

  // Shows `text` with the cursor at offset `cursor`. Escape sequences in it take no room.
  void show(const Text& text, size_t cursor);

  // Forgets what is shown: the terminal's cursor is at the start of a fresh row.
  void reset();

  // Takes the window's size from now on; the next show() draws again what that has moved.
  void resize(WindowSize window);

  // Learns that the cursor is really in `column`, from 0, as after output without a final newline.
  void correct_column(int column);

  int columns() const { return window_.columns; }

  // The terminal knows no escape sequences; backspaces and blanks must do.
  bool dumb = false;

 private:
  struct Place {
    int row = 0;  // From the first row of the prompt.
    int column = 0;
    size_t offset = 0;
  };

  void step(const char* text, Place& place) const;
  Place locate(const char* text, size_t offset) const;
  void move(int distance, char backwards, char forwards);
  void move_to(const Place& place);
  void erase_from(const Place& place);
  void erase_all();

  Console& console_;
  WindowSize window_{24, 80};
  Text shown_;
  Text output_;
  Place cursor_;
  int first_column_ = 0;
  int top_row_ = 0;  // The rows above it have scrolled out of reach.
};

}  // namespace simi::interactive
