// The files that simi-trace writes. Failures throw.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace simi::recorder {

// Private, and removed with all in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A report's file, or standard output for "-". It is checked at once but written only by publish(), so a
// failure leaves an earlier report as it was.
class ReportFile {
 public:
  // A file with anything in it is replaced only if its beginning matches `earlier_report`.
  ReportFile(std::string path, const std::string& earlier_report);

  std::ostream& stream() { return draft_; }
  void publish();

 private:
  std::string path_;
  std::fstream draft_;
};

}  // namespace simi::recorder
