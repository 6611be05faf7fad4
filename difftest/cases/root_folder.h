// A folder of the machine that holds another system's root, whose links must not be followed out of it.
#pragma once

#include <filesystem>
#include <string>

namespace simi::difftest {

// Paths are that system's own, such as /bin/sh.
class RootFolder {
 public:
  explicit RootFolder(std::filesystem::path top) : top_(std::move(top)) {}

  [[nodiscard]] const std::filesystem::path& top() const { return top_; }

  // The path without any link in it. What does not exist is kept as it is; a loop of links gives "/".
  [[nodiscard]] std::string resolve(const std::string& path) const;
  // The same, but the last component may be a link.
  [[nodiscard]] std::string locate(const std::string& path) const;

  // Where the machine has what the path leads to.
  [[nodiscard]] std::filesystem::path on_machine(const std::string& path) const;

 private:
  std::filesystem::path top_;
};

}  // namespace simi::difftest
