// Which reports a run writes.
#pragma once

#include <string>

namespace simi::difftest {

struct ReportOptions {
  bool verbose = false;
  // File names; "-" is standard output, and an empty one means no such report.
  std::string json;
  std::string junit;
  std::string html;
};

}  // namespace simi::difftest
