// The file that HISTFILE names. Commands are appended one by one, so a crash loses none and several shells
// can share it. One that is out of reach or read-only, as a rescue system's root often is, is passed over.
// Any other failure is returned once, and nothing more is saved in that file.
#pragma once

#include <string>
#include <string_view>

#include "shell/base/result.h"
#include "shell/interactive/history.h"

namespace simi::interactive {

class HistoryFile {
 public:
  // If `name` is not the file in use, adds the commands in it to `history` and uses it from now on; a
  // relative name is fixed to `directory`. A file of over twice `limit` commands is cut down to `limit`.
  Result<> follow(std::string_view name, std::string_view directory, long limit, History& history);

  Result<> append_newest(const History& history);

 private:
  Result<> load(long limit, History& history);
  Result<> give_up_after(const Result<>& result);
  void replace(const History& history, long first) const;

  std::string name_;
  std::string path_;  // Empty if nothing is to be saved.
  bool lacks_newline_ = false;
};

}  // namespace simi::interactive
