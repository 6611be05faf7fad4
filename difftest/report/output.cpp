#include "difftest/report/output.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "observer/fd.h"

namespace simi::difftest {
namespace {

void require(bool success, const std::string& what) { observer::check(success ? 0 : -1, what); }

}  // namespace

Spool::Spool() : file_(std::tmpfile(), std::fclose) {
  require(file_ != nullptr, "cannot make a temporary file");
}

void Spool::write(std::string_view text) {
  require(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size(),
          "cannot write a temporary file");
  size_ += text.size();
}

std::string Spool::read(std::size_t offset, std::size_t length) const {
  require(std::fflush(file_.get()) == 0, "cannot write a temporary file");
  std::string text(length, '\0');
  text.resize(observer::check(pread(fileno(file_.get()), text.data(), length, offset),
                              "cannot read a temporary file"));
  return text;
}

void Spool::for_each_block(const std::function<void(std::string_view)>& take) const {
  constexpr std::size_t kBlock = 1 << 16;
  for (std::size_t at = 0; at < size_; at += kBlock) take(read(at, kBlock));
}

Destination::Destination(std::string path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  if (path_ == "-") return;
  if (fs::is_directory(path_)) throw std::runtime_error("cannot write " + path_ + ": it is a folder");
  const fs::path written = fs::exists(path_) ? fs::path(path_) : fs::absolute(path_).parent_path();
  require(access(written.c_str(), W_OK) == 0, "cannot write " + path_);
}

void Destination::publish(std::string_view head, const Spool& body, std::string_view tail) const {
  const std::string what = "cannot write " + path_;
  const File file =
      path_ == "-" ? File(stdout, std::fflush) : File(std::fopen(path_.c_str(), "we"), std::fclose);
  require(file != nullptr, what);
  const auto put = [&](std::string_view text) {
    require(std::fwrite(text.data(), 1, text.size(), file.get()) == text.size(), what);
  };
  put(head);
  body.for_each_block(put);
  put(tail);
  require(std::fflush(file.get()) == 0, what);
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    switch (byte) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += byte;
    }
  }
  return escaped;
}

}  // namespace simi::difftest
