#include "shell/exec/script_source.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/sys/record_reader.h"

namespace simi {

Result<> ScriptSource::open(CString path) {
  SIMI_TRY(shell_.take_process());
  const Result<sys::Fd> file = shell_.gateway.open(path, O_RDONLY);
  SIMI_TRY(file);
  origin.file = path_ = recorder() ? absolute_path(path) : join({path});
  may_hold_nul = false;
  const Result<> kept = file_.copy_from((*file).get());
  return kept ? kept : error("cannot copy its descriptor", kept.error());
}

Result<std::string_view> ScriptSource::next_line(bool /*continues_command*/) {
  Result<std::string_view> line = file_.get() >= 0 ? line_of_file() : line_of_standard_input();
  SIMI_TRY(line);
  if (std::exchange(is_first_line_, false)) {
    if (line->starts_with(kByteOrderMark)) line->remove_prefix(kByteOrderMark.size());
    if (line->starts_with("\xff\xfe") || line->starts_with("\xfe\xff")) {
      return error("it is UTF-16: save it as UTF-8");
    }
    // With carriage returns alone, the whole file is one line, and after `#!` one comment.
    if (line->ends_with("\r\n") || (!line->ends_with('\n') && contains(*line, '\r'))) {
      const ScopedValue first(shell_.line, 1);
      shell_.report(
          {"warning: lines end in carriage returns (CRLF or CR), which are read as part of the commands"});
    }
  }
  if (shell_.options.verbose) (void)shell_.gateway.write(2, *line);
  return line;
}

Result<std::string_view> ScriptSource::line_of_file() {
  // A short script does with a buffer that shares its page with other data.
  constexpr size_t kShortScript = 4096;
  size_t end = text_.view().find('\n', position_);
  while (end == std::string_view::npos) {
    const size_t kept = text_.size() - position_;
    if (position_ > 0) std::memmove(text_.data(), text_.data() + position_, kept);
    text_.set_size(kept);
    position_ = 0;
    const size_t block = bytes_read_ < kShortScript ? 1023 : 8191;
    const Result<size_t> count = sys::read_some(file_.get(), text_, kept < block / 2 ? block - kept : block);
    SIMI_TRY(count);
    bytes_read_ += *count;
    may_hold_nul = may_hold_nul || contains(text_.view(kept), '\0');
    end = *count == 0 ? kept - 1 : text_.view().find('\n', kept);
    if (*count == 0) break;
  }
  return slice(text_.view(), std::exchange(position_, end + 1), end + 1);
}

Result<std::string_view> ScriptSource::line_of_standard_input() {
  text_.clear();
  for (;;) {
    if (recorder()) recorder()->before_transfer(0, false);
    const Result<bool> read = sys::read_record(0, '\n', text_);
    if (read || read.error().code() == EBADF) return text_.view();
    if (read.error().code() != EINTR) return read.error();
    // A script that waits for its next line still answers its traps.
    SIMI_TRY(shell_.gateway.run_traps());
  }
}

}  // namespace simi
