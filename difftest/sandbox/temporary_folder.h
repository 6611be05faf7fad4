// A private folder in TMPDIR, removed with all that it holds.
#pragma once

#include <string>

namespace simi::difftest {

struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  std::string path;
};

}  // namespace simi::difftest
