// A private folder in TMPDIR, removed with all that it holds.
#pragma once

#include <string>
#include <string_view>

namespace simi::difftest {

struct TemporaryFolder {
  static constexpr std::string_view kPrefix = "simi-difftest.";

  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  std::string path;
};

}  // namespace simi::difftest
