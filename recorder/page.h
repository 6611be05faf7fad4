// One HTML page with no script and no outside resource: a timeline, the report, and each script by line.
#pragma once

#include <ostream>
#include <string_view>
#include <vector>

#include "recorder/summary.h"
#include "script_reader/file_tree.h"

namespace simi::recorder {

class Page {
 public:
  // How the file begins.
  static constexpr std::string_view kHead = "<!DOCTYPE html>\n<!-- simi-trace page 1 -->\n";

  // Keeps only the longest spans.
  void add(const Span& span);
  void write(const Profile& profile, const Summary& summary, std::string_view report,
             const reader::RootFolder& root, std::ostream& out) const;

 private:
  std::vector<Span> longest_;  // A heap, with the shortest on top.
  std::uint64_t span_count_ = 0;
};

}  // namespace simi::recorder
