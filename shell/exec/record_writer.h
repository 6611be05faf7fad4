// The flight recorder's lines, and their way to the file. docs/recorder.md gives the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/result.h"

namespace simi {

class RecordWriter : Pinned {
 public:
  // `path` is absolute.
  explicit RecordWriter(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  // For a new process: what has gathered is its parent's to write.
  void start_over();

  // A record is `begin`, its fields, and `end`.
  void begin(char kind);
  void number(uint64_t value);
  void word(std::string_view text);
  void end();

  // Appends what has gathered to the file. While that may yet become possible it holds a bounded amount, and
  // succeeds. With `is_last`, it fails if nothing has ever been written.
  Result<> flush(bool is_last);

 private:
  const std::string path_;
  Buffer text_;
  size_t held_ = 0;  // Of `text_`, by the last flush.
  size_t record_start_ = 0;
  uint64_t pid_ = 0;
  uint64_t sequence_ = 0;
  bool has_written_ = false;
};

}  // namespace simi
