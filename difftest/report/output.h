// Where a report's bytes go. Failures throw.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace simi::difftest {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// A temporary file without a name, for what must wait until the totals are known.
class Spool {
 public:
  Spool();
  void write(std::string_view text);
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string read(std::size_t offset, std::size_t length) const;
  void for_each_block(const std::function<void(std::string_view)>& take) const;

 private:
  File file_;
  std::size_t size_ = 0;
};

// A report's file, or standard output for "-". It is checked at once but written only by publish(), so a run
// that is interrupted leaves an earlier report as it was.
class Destination {
 public:
  explicit Destination(std::string path);
  void publish(std::string_view head, const Spool& body, std::string_view tail) const;

 private:
  std::string path_;
};

// For text or an attribute in HTML or XML.
std::string escape_markup(std::string_view text);

}  // namespace simi::difftest
