// The file that HISTFILE names. Commands are appended one by one, so a crash loses none and several shells
// can share it. One that cannot be read or written is passed over: a rescue system's root is often read-only.
#pragma once

#include <string_view>

#include "shell/base/result.h"
#include "shell/interactive/history.h"

namespace simi::interactive {

class HistoryFile {
 public:
  // If `name` is not the file in use, adds the commands in it to `history` and uses it from now on; a
  // relative name is fixed to `directory`. A file of over twice `limit` commands is cut down to `limit`.
  Result<> follow(std::string_view name, std::string_view directory, long limit, History& history);

  void append_newest(const History& history);

 private:
  void replace(const History& history, long first) const;

  Text name_;
  Text path_;  // Empty if nothing is to be saved.
  bool lacks_newline_ = false;
};

}  // namespace simi::interactive
