// The shell's history: the list and its file, kept in line with HISTSIZE and HISTFILE.
#pragma once

#include <string_view>

#include "shell/exec/shell.h"
#include "shell/interactive/history.h"
#include "shell/interactive/history_file.h"

namespace simi::interactive {

class CommandLog : Pinned {
 public:
  explicit CommandLog(Shell& shell) : shell_(shell) {}

  void follow_variables();
  void record(std::string_view command);

  History history;
  long running = 1;  // The number of the command that was recorded last.

 private:
  Shell& shell_;
  HistoryFile file_;
};

}  // namespace simi::interactive
