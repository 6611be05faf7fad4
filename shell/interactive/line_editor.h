// Reads one line from a terminal, with Emacs or vi keys, history and completion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shell/interactive/completion.h"
#include "shell/interactive/console.h"
#include "shell/interactive/history.h"
#include "shell/interactive/keyboard.h"
#include "shell/interactive/screen.h"

namespace simi::interactive {

enum class Reading : uint8_t {
  kUnfinished,
  kLine,
  kLineForEditor,  // vi's `v`: the user wants it in a text editor first.
  kInterrupted,
  kEndOfFile,
};

struct EditingOptions {
  bool vi = false;
  bool dumb_terminal = false;
  bool continuation = false;  // The line continues a command.
  sys::SpecialCharacters special;
};

class LineEditor {
 public:
  LineEditor(Console& console, const History& history, Vocabulary& vocabulary)
      : console_(console), history_(history), vocabulary_(vocabulary), keyboard_(console), screen_(console) {}

  // Leaves the terminal's cursor on a fresh row, except after an interrupt.
  Reading read_line(std::string_view prompt, const EditingOptions& options);

  // Without the final newline. A pasted command, or one from the history, may have several lines.
  [[nodiscard]] std::string_view line() const { return line_; }

  // For output while a line is being read: goes to the end of the line and writes `mark`; draws it again.
  void leave_line(std::string_view mark);
  void refresh();
  // To be turned off while a command runs, which would get the terminal's marks as input.
  void bracket_pastes(bool on);

 private:
  // A set of the kinds of character that word motions tell apart.
  using Kinds = unsigned;
  static constexpr Kinds kBlank = 1;
  static constexpr Kinds kAlphanumeric = 2;
  static constexpr Kinds kPunctuation = 4;
  static constexpr Kinds kNotBlank = kAlphanumeric | kPunctuation;

  // line_editor.cpp: the Emacs keys, which also work in vi mode.
  Key next_key(bool escape_is_key = false);
  void handle(Key key);
  void edit(Key key);
  void transpose();
  void complete_word();
  void list(const Matches& matches);
  void begin_change();
  void replace(size_t from, size_t to, std::string_view text);
  void insert(std::string_view text) { replace(cursor_, cursor_, text); }
  void kill_to(size_t offset);
  void undo();

  [[nodiscard]] size_t after(size_t offset) const;
  [[nodiscard]] size_t before(size_t offset) const;
  [[nodiscard]] Kinds kind_at(size_t offset) const;  // None at the end of the line.
  [[nodiscard]] size_t skip_forwards(size_t offset, Kinds kinds) const;
  [[nodiscard]] size_t skip_backwards(size_t offset, Kinds kinds) const;
  [[nodiscard]] size_t end_of_word() const;
  [[nodiscard]] size_t start_of_word() const;

  // history_keys.cpp. Here and below, a command gives false if it cannot be carried out.
  bool recall(long number);
  bool edit_pattern(std::string& pattern, Key key);
  void search_as_typed();
  bool read_vi_pattern(Key key);
  bool find_vi_pattern(bool backwards);
  // Of the previous command, from 1; the last for 0. Empty if there is none.
  [[nodiscard]] std::string_view previous_word(int number) const;

  // vi_keys.cpp
  void start_vi_command();
  bool vi_command(Key key);
  bool vi_operator(Key operation, Key motion);
  bool vi_put(size_t offset);
  bool vi_replace();
  bool vi_switch_case();
  bool vi_append_word();
  bool vi_comment();
  bool vi_repeat();
  bool vi_expand(Key key);
  bool enter_insert_mode(size_t offset);
  Key read_count(Key key);
  bool read_character();
  [[nodiscard]] int repeats() const;

  // vi_motions.cpp
  bool vi_move(Key key);
  std::optional<size_t> vi_motion(Key key, size_t offset, int count);
  [[nodiscard]] std::optional<size_t> vi_step(Key key, size_t offset) const;
  [[nodiscard]] std::optional<size_t> vi_find(bool forwards, size_t offset, int count) const;

  Console& console_;
  const History& history_;
  Vocabulary& vocabulary_;
  Keyboard keyboard_;
  Screen screen_;
  EditingOptions options_;

  std::string prompt_;
  std::string line_;
  size_t cursor_ = 0;
  Reading reading_ = Reading::kUnfinished;
  Key previous_key_ = kUnknownKey;
  std::optional<Key> deferred_key_;  // It ended a command that had no use for it, and is handled next.

  std::string killed_;
  bool has_killed_ = false;   // By the key at hand.
  bool joins_kills_ = false;  // The key before it killed too.

  std::string undo_line_;
  size_t undo_cursor_ = 0;
  bool within_change_ = false;  // undo_line_ is from before the change under way.

  long recalled_ = 0;          // The number of the command in line_.
  std::string draft_;          // The new line, while an old one is shown.
  std::string searched_text_;  // By Ctrl-R.

  // What vi mode alone needs.
  bool command_mode_ = false;
  bool overwrites_ = false;    // After `R`.
  int count_ = 0;              // Of the command at hand; 0 if none was typed.
  std::string original_line_;  // For `U`.
  struct {
    std::string keys;
    int count = 0;
  } last_change_;  // For `.`.
  struct {
    std::string character;
    bool forwards = false;
    bool stops_short = false;
  } last_find_;  // By `f`, `F`, `t` or `T`.
  struct {
    std::string pattern;
    bool backwards = false;
  } last_search_;  // By `/` or `?`.
};

}  // namespace simi::interactive
