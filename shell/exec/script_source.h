// The lines of a script file or of standard input.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "shell/exec/shell.h"
#include "shell/syntax/source.h"
#include "shell/sys/private_fd.h"

namespace simi {

// It skips a byte-order mark, warns of CRLF line endings, and echoes lines under `set -v`.
class ScriptSource final : public Source, Pinned {
 public:
  // Until `open` is called it reads standard input, and leaves there all that follows each line.
  explicit ScriptSource(Shell& shell) : shell_(shell) {}
  Result<> open(CString path);

  Result<std::string_view> next_line(bool continues_command) override;

 private:
  Result<std::string_view> line_of_file();
  Result<std::string_view> line_of_standard_input();

  Shell& shell_;
  std::string path_;
  sys::PrivateFd file_;
  Buffer text_;
  size_t position_ = 0;
  uint64_t bytes_read_ = 0;
  bool is_first_line_ = true;
};

}  // namespace simi
