#include "recorder/files.h"

#include <re2/re2.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <iostream>
#include <system_error>

namespace simi::recorder {
namespace {

namespace fs = std::filesystem;

void require(bool success, const std::string& what) {
  if (!success) throw std::system_error(errno, std::generic_category(), what);
}

void check_destination(const std::string& path, const std::string& earlier_report) {
  if (fs::is_directory(path)) throw std::runtime_error("cannot write " + path + ": it is a folder");
  const fs::path written = fs::exists(path) ? fs::path(path) : fs::absolute(path).parent_path();
  require(access(written.c_str(), W_OK) == 0, "cannot write " + path);
  if (!fs::is_regular_file(path) || fs::is_empty(path)) return;
  std::string head(1 << 16, '\0');
  head.resize(std::ifstream(path).read(head.data(), static_cast<std::streamsize>(head.size())).gcount());
  if (!RE2::PartialMatch(head, RE2("\\A" + earlier_report, RE2::Latin1)))
    throw std::runtime_error(path + " is not an earlier report of this kind, so it is not overwritten");
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "simi-trace.XXXXXX");
  require(mkdtemp(name.data()) != nullptr, "cannot make a temporary folder");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ReportFile::ReportFile(std::string path, const std::string& earlier_report) : path_(std::move(path)) {
  if (path_ != "-") check_destination(path_, earlier_report);
  const ScratchFolder folder;
  draft_.open(folder.path() / "draft", std::ios::in | std::ios::out | std::ios::trunc);
  require(draft_.is_open(), "cannot make a temporary file");
}

void ReportFile::publish() {
  require(draft_.flush().good() && draft_.seekg(0).good(), "cannot write a temporary file");
  std::ofstream file;
  if (path_ != "-") file.open(path_);
  std::ostream& out = path_ == "-" ? std::cout : file;
  for (char block[1 << 16]; out && draft_.read(block, sizeof block).gcount() > 0;)
    out.write(block, draft_.gcount());
  require(out.flush().good() && !draft_.bad(), "cannot write " + path_);
}

}  // namespace simi::recorder
