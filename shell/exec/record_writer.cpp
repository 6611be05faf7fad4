#include "shell/exec/record_writer.h"

#include <cerrno>
#include <cstring>

#include "shell/base/text.h"
#include "shell/sys/appending.h"
#include "shell/sys/process.h"

namespace simi {

void RecordWriter::start_over() {
  text_.clear();
  held_ = 0;
  pid_ = sys::process_id();
  sequence_ = 0;
}

void RecordWriter::begin(char kind) {
  record_start_ = text_.size();
  text_.append("@simi1");
  number(pid_);
  number(sequence_++);
  word({&kind, 1});
}

void RecordWriter::number(uint64_t value) { word(Decimal(static_cast<int64_t>(value))); }

void RecordWriter::word(std::string_view text) {
  constexpr size_t kLongest = 250;  // A line of the kernel's log has room for two.
  text_.append(text.empty() ? " %" : " ");
  for (const char byte : text.substr(0, kLongest)) {
    const auto c = static_cast<unsigned char>(byte);
    const char escape[] = {'%', "0123456789ABCDEF"[c >> 4], "0123456789ABCDEF"[c & 15]};
    text_.append(c > ' ' && c < 0x7f && c != '%' ? std::string_view(&byte, 1) : std::string_view(escape, 3));
  }
}

void RecordWriter::end() {
  uint32_t sum = 2166136261;  // FNV-1a.
  for (const char c : text_.view(record_start_)) sum = (sum ^ static_cast<unsigned char>(c)) * 16777619;
  text_.append(" *");
  text_.append(Decimal(sum % 10000));
  text_.append("\n");
}

Result<> RecordWriter::flush(bool is_last) {
  constexpr size_t kMostHeld = 65536;
  const bool is_device = std::string_view(path_).starts_with("/dev/");
  std::string_view rest = text_.view();
  Result<> written = sys::append_lines(path_.c_str(), is_device, rest);
  has_written_ |= rest.size() < text_.size();
  // /dev may not be mounted yet, and a script may lift a limit again, or have set it for one subshell.
  const int code = written.error().code();
  const bool may_pass = (code == ENOENT && is_device) || code == EMFILE || code == EFBIG;
  if (!may_pass || (is_last && !has_written_)) {
    text_.clear();
    held_ = 0;
    return written;
  }
  if (rest.size() > kMostHeld) rest = rest.substr(0, held_);
  std::memmove(text_.data(), rest.data(), rest.size());
  text_.set_size(held_ = rest.size());
  return {};
}

}  // namespace simi
