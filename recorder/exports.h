// The reports for other tools: Chrome's trace events, folded stacks and lcov's tracefile.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "recorder/coverage.h"
#include "recorder/profile.h"
#include "script_reader/file_tree.h"

namespace simi::recorder {

// Writes each span as it comes.
class TraceEvents {
 public:
  // How the file begins.
  static constexpr std::string_view kHead = R"({"otherData":{"generator":"simi-trace","version":1},)";

  explicit TraceEvents(std::ostream& out);
  void add(const Span& span);
  void finish(const Profile& profile);

 private:
  void write(const std::string& event);

  std::ostream& out_;
  const char* separator_ = "\n";
};

// The weights are microseconds.
void write_folded(const Profile& profile, std::ostream& out);

// Returns a warning for each script that it leaves out. If the root is temporary, scripts are named by their
// paths inside it.
std::vector<std::string> write_lcov(const LineCounts& counts, const reader::RootFolder& root,
                                    bool is_temporary, std::ostream& out);

// Empty if there is no such file that can be read.
std::string source_of(const std::string& path, const reader::RootFolder& root);

}  // namespace simi::recorder
