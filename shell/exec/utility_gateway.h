// All that a utility may ask while it decides. Nothing here has an effect, takes any input or waits. Where
// that is not known to hold, or where the answer could depend on the process that asks, it fails with the
// reason.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/buffer.h"
#include "shell/base/list.h"
#include "shell/exec/stand_in.h"
#include "shell/sys/files.h"

namespace simi {

class UtilityGateway : Pinned {
 public:
  UtilityGateway(Shell& shell, const StandIn& command, bool has_plain_locale);

  const bool has_plain_locale;
  // These two hold what a decision refers to.
  Arena& scratch;
  Buffer output;

  // The status of a program that this process may start, and that gains no privileges.
  static Result<> look_at_program(CString path, sys::FileStatus& status);
  // As sys::read_constants.
  static Result<> read_program(CString path, const sys::FileStatus& status, Buffer& constants);

  // These append a whole input of at most `most` bytes.
  Result<> read_file(CString path, Buffer& text, size_t most);
  Result<> read_input(Buffer& text, size_t most);
  // Whether nobody reads what the utility leaves of its standard input.
  [[nodiscard]] bool is_last_reader() const;
  // How much of standard input has been read that a later command could ask for.
  [[nodiscard]] size_t shared_input_read() const { return shared_input_read_; }
  [[nodiscard]] bool has_read(const sys::FileStatus& file) const;
  [[nodiscard]] bool may_have_terminal() const;

  // The error is the system's.
  Result<> get_status(CString path, sys::FileStatus& status, bool follows_links);
  Result<std::string> read_link(CString path);
  Result<std::string> real_path(CString path);
  static Result<std::string> system_name(char letter);
  Result<mode_t> mode_mask();

  // These succeed if all that can be seen allows the change. The path has been given to get_status.
  static Result<> check_new_entry_in(CString directory);
  // A directory is looked through, if it has at most `most` entries in all.
  static Result<> check_removal(CString directory, CString path, size_t most);
  static Result<> check_mode_change(CString path);

 private:
  struct File {
    dev_t device;
    ino_t inode;
  };

  Result<> use_path(CString path);

  Shell& shell_;
  const StandIn& command_;
  List<File> files_read_;
  bool has_read_input_ = false;
  size_t shared_input_read_ = 0;
};

}  // namespace simi
