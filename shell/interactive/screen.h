// Keeps the prompt and the line on the terminal up to date, sending only what has changed: a serial
// line is slow. All movement is relative, so a line that fits on one row needs no knowledge of the window.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shell/interactive/console.h"

namespace simi::interactive {

class Screen {
 public:
  explicit Screen(Console& console) : console_(console) {}

  // Shows `text` with the cursor at offset `cursor`. Escape sequences in it take no room.
  void show(std::string_view text, size_t cursor);

  // Forgets what is shown: the terminal's cursor is at the start of a fresh row.
  void reset();

  // Takes the window's size from now on; the next show() draws again what that has moved.
  void resize(WindowSize window);

  int columns() const { return window_.columns; }

  // The terminal knows no escape sequences; backspaces and blanks must do.
  bool dumb = false;

 private:
  static constexpr WindowSize kUsualWindow{24, 80};

  struct Place {
    int row = 0;  // From the first row of the prompt.
    int column = 0;
    size_t offset = 0;
  };

  void step(std::string_view text, Place& place) const;
  Place locate(std::string_view text, size_t offset) const;
  void move(int distance, char backwards, char forwards);
  void move_to(const Place& place);
  void draw(std::string_view text, const Place& place, const Place& next, bool is_last_row);
  void erase_from(const Place& place);
  void erase_all();

  Console& console_;
  WindowSize window_ = kUsualWindow;
  bool knows_width_ = false;
  std::string shown_;
  std::string output_;
  Place cursor_;
  int top_row_ = 0;  // The rows above it have scrolled out of reach.
};

}  // namespace simi::interactive
