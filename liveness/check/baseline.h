// The ratchet: `path:class:count` lines for the findings that are known. A finding beyond the count fails,
// and so does a line that counts more than there are. A line without a count accepts any number but none.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "liveness/check/files.h"

namespace simi::liveness {

class Baseline {
 public:
  // Empty until it is read. The file is located now, so a later change of directory does not move it.
  explicit Baseline(const std::string& name) : name_(name), file_(std::filesystem::absolute(name)) {}

  [[nodiscard]] bool exists() const { return std::filesystem::exists(file_); }

  // Throws if the file is missing, malformed or of a newer version.
  void read();

  // Takes the listed findings out of `survey` and adds one for each stale line. Returns how many it took.
  std::size_t apply(Survey& survey) const;

  // Lists the survey's findings, keeps comments and the lines that it could not judge, and saves the file.
  void write(const Survey& survey);

 private:
  struct Line {
    std::size_t number;
    std::string path;
    std::string kind;
    std::size_t count;
  };

  void read_line(std::size_t number, const std::string& text);
  // Those for a rule that was on and a file that was checked or is gone; of others the survey says nothing.
  [[nodiscard]] std::vector<Line> lines_where_judged(const Survey& survey, bool judged) const;

  std::string name_;
  std::filesystem::path file_;
  std::vector<Line> lines_;
  std::string comments_;
};

}  // namespace simi::liveness
