// The files among which scripts are sought: a folder of the machine, or an archive in memory. It is the root
// of a system, and no link leads out of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace simi::reader {

// Where ash and simi look for commands when nothing sets PATH, and the folders that many set it to.
inline const std::vector<std::string> kDefaultPath = {"/sbin", "/usr/sbin", "/bin", "/usr/bin"};
inline const std::vector<std::string> kUsualPath = {"/sbin",    "/usr/sbin",       "/bin",
                                                    "/usr/bin", "/usr/local/sbin", "/usr/local/bin"};

struct FileInfo {
  std::uint32_t mode = 0;  // As in stat; zero if there is no such file.
  std::uint64_t size = 0;
  std::string target;  // Of a symbolic link.
  std::int64_t mtime = 0;
  std::uint32_t owner = 0;
  std::pair<std::uint64_t, std::uint64_t> identity;  // The same for hard links.
};

// Paths are that system's own, such as /bin/sh.
class FileTree {
 public:
  // These three take a path that has no link among its folders, and follow none. The last two throw
  // std::system_error.
  [[nodiscard]] virtual FileInfo info(const std::string& located) const = 0;
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& located) const = 0;  // Sorted names.
  [[nodiscard]] virtual std::string read(const std::string& located, std::size_t limit) const = 0;

  // The path without any link in it. What does not exist is kept as it is; a loop of links gives "/".
  [[nodiscard]] std::string resolve(const std::string& path) const { return chain(path).back(); }
  // The same, but the last component may be a link: /bin/sh may be /usr/bin/sh.
  [[nodiscard]] std::string locate(const std::string& path) const { return chain(path).front(); }
  // The path, located, and each path that it leads through from there.
  [[nodiscard]] std::vector<std::string> chain(const std::string& path) const;

  // The mode of what the path leads to.
  [[nodiscard]] std::uint32_t mode_of(const std::string& path) const { return info(resolve(path)).mode; }
  // The regular file that the path leads to; empty if there is none.
  [[nodiscard]] std::string content_of(const std::string& path, std::size_t limit = SIZE_MAX) const;
  // The first executable file of that name in the folders; empty if there is none.
  [[nodiscard]] std::string find_command(const std::string& name,
                                         const std::vector<std::string>& folders = kDefaultPath) const;

 protected:
  ~FileTree() = default;
};

class RootFolder final : public FileTree {
 public:
  // An empty `top` is the machine's own root.
  explicit RootFolder(std::filesystem::path top) : top_(std::move(top)) {}

  [[nodiscard]] const std::filesystem::path& top() const { return top_; }
  // Where the machine has what the path leads to.
  [[nodiscard]] std::filesystem::path on_machine(const std::string& path) const {
    return top_.native() + resolve(path);
  }

  [[nodiscard]] FileInfo info(const std::string& located) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& located) const override;
  [[nodiscard]] std::string read(const std::string& located, std::size_t limit) const override;

 private:
  std::filesystem::path top_;
};

// For paths without `.`, `..` and doubled slashes.
[[nodiscard]] std::string folder_of(const std::string& path);
[[nodiscard]] std::string joined(const std::string& folder, std::string_view name);

}  // namespace simi::reader
