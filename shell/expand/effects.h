// All that expansion asks of the world. Any of it may fail because the command in hand has been abandoned.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "shell/base/buffer.h"
#include "shell/base/c_string.h"
#include "shell/base/result.h"
#include "shell/syntax/tree.h"

namespace simi {

// The file system, as pathname expansion sees it.
class Directories {
 public:
  // Appends each name and a NUL. Where the path leads to no directory that may be read, there are none.
  // With `wants_directories`, names that are known to be something else may be left out.
  virtual Result<> read_directory(CString path, bool wants_directories, Buffer& names) = 0;
  // A symbolic link counts, wherever it leads.
  virtual Result<bool> exists(CString path) = 0;

 protected:
  ~Directories() = default;
};

class ExpansionEffects : public Directories {
 public:
  // Runs the command in a subshell, and leaves what it wrote in `output`, which is empty.
  virtual Result<> substitute_command(const Command* command, Buffer& output) = 0;
  // Starts the command, and returns the descriptor that leads to its output or input.
  virtual Result<int> substitute_process(const Command* command, bool reads_output) = 0;

  // Nothing if there is no such user.
  virtual Result<std::optional<std::string>> home_directory(CString user) = 0;

  // Text from this size on is announced before it is worked on, since a signal must be able to end that work.
  static constexpr size_t kLongText = 512;
  virtual Result<> begin_work(size_t bytes) = 0;

 protected:
  ~ExpansionEffects() = default;
};

}  // namespace simi
