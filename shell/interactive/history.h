// The list of commands entered, and the text that stores it in a history file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace simi::interactive {

// The first line of a history file. A file without one, such as ash writes, is read as version 1.
inline constexpr std::string_view kHistoryHeader = "#simi-history 1\n";

class History {
 public:
  // Commands are numbered from 1 and keep their numbers; those in [first(), end()) are remembered.
  long first() const { return first_; }
  long end() const { return first_ + static_cast<long>(commands_.size()); }
  std::string_view operator[](long number) const { return commands_[number - first_]; }

  // Adds a command unless it is blank or repeats the newest; says whether it did.
  bool add(std::string_view command);
  // Forgets the commands from `number` on.
  void forget_from(long number);
  // Forgets all but the newest `count` commands.
  void keep_newest(long count);

  // Adds the commands of a history file. False, with none added, if its format is a newer one.
  [[nodiscard]] bool load(std::string_view file);
  // The commands from `number` on, as a file stores them: later lines of one start with a tab.
  [[nodiscard]] std::string stored(long number) const;

 private:
  std::vector<std::string> commands_;
  long first_ = 1;
};

}  // namespace simi::interactive
