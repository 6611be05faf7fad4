// Reads one line from a terminal, with Emacs or vi keys, history and completion.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shell/interactive/completion.h"
#include "shell/interactive/console.h"
#include "shell/interactive/history.h"
#include "shell/interactive/keyboard.h"
#include "shell/interactive/screen.h"

namespace simi::interactive {

enum class Reading : uint8_t { kUnfinished, kLine, kInterrupted, kEndOfFile };

struct EditingOptions {
  bool vi = false;
  bool dumb_terminal = false;
  bool continuation = false;  // The line continues a command.
};

class LineEditor {
 public:
  LineEditor(Console& console, const History& history, Vocabulary& vocabulary)
      : console_(console), history_(history), keyboard_(console), screen_(console), vocabulary_(vocabulary) {}

  // Leaves the terminal's cursor on a fresh row, except after an interrupt.
  Reading read_line(const char* prompt, EditingOptions options);

  // Without the final newline. A command from the history may have several lines.
  std::string_view line() const { return line_.view(); }

  // For output while a line is being read: goes to the end of the line and writes `mark`; draws it again.
  void leave_line(const char* mark);
  void refresh();

 private:
  // line_editor.cpp: the Emacs keys, which also work in vi mode.
  Reading handle(Key key);
  void edit(Key key);
  Key next_key();
  void ask_terminal();
  void take_report();
  void replace(size_t from, size_t to, const char* text);
  void insert(const char* text) { replace(cursor_, cursor_, text); }
  void kill_to(size_t offset);
  void undo();
  void recall(long number);
  bool find_in_history(long from, int direction);
  Key search_history();
  void complete_word();
  size_t after(size_t offset) const;
  size_t before(size_t offset) const;

  // A set of the kinds of character that word motions tell apart.
  enum Kinds : uint8_t { kBlank = 1, kAlphanumeric = 2, kPunctuation = 4 };
  int kind_at(size_t offset) const;
  size_t skip_forwards(size_t offset, int kinds) const;
  size_t skip_backwards(size_t offset, int kinds) const;

  // vi_keys.cpp. A command returns the key that is left for handle(), or kUnknownKey.
  Key vi_command(Key key);
  Key vi_change(Key key, int count);
  Key vi_operator(Key operation, Key motion, int count);
  bool vi_motion(Key key, int count, size_t& offset);
  bool vi_find(Key direction, size_t& offset) const;
  Key vi_count(Key key, int& count);

  // The most used come first, where the instructions that reach them are shorter.
  Text line_;
  size_t cursor_ = 0;
  Key previous_key_ = 0;
  EditingOptions options_;
  bool command_mode_ = false;
  bool has_killed_ = false;     // By the key at hand.
  bool joins_kills_ = false;    // The key before it killed too.
  bool within_change_ = false;  // undo_line_ is from before the change under way.
  uint8_t reports_due_ = 0;
  long recalled_ = 0;  // The number of the command in line_.
  Console& console_;
  const History& history_;
  const char* search_label_ = nullptr;  // Stands in for the prompt during a search.
  Text pattern_;
  Keyboard keyboard_;
  Screen screen_;
  Vocabulary& vocabulary_;
  const char* prompt_ = "";
  WindowSize reported_window_{24, 80};

  Text killed_;
  Text undo_line_;
  size_t undo_cursor_ = 0;
  Text draft_;              // The new line, while an old one is shown.
  Text last_change_;        // As typed, for vi's `.`.
  Key find_direction_ = 0;  // f, F, t or T.
  Key find_target_ = 0;
};

}  // namespace simi::interactive
