#include "script_reader/file_tree.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "script_reader/text.h"

namespace simi::reader {

namespace fs = std::filesystem;

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string joined(const std::string& folder, std::string_view name) {
  return folder + (folder.empty() || folder.ends_with('/') ? "" : "/") + std::string(name);
}

std::vector<std::string> FileTree::chain(const std::string& path) const {
  constexpr int kMostLinks = 40;     // As in the kernel.
  std::vector<std::string> pending;  // The next name last.
  const auto push = [&](std::string_view more) {
    const std::vector<std::string_view> names = split(more, "/");
    pending.insert(pending.end(), names.rbegin(), names.rend());
  };
  push(path);
  std::vector<std::string> paths;
  std::string done = "/";
  for (int links = 0; !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    std::string here = name == "." ? done : name == ".." ? folder_of(done) : joined(done, name);
    const std::string target = info(here).target;
    if (target.empty()) {
      done = std::move(here);
      continue;
    }
    if (pending.empty()) paths.push_back(std::move(here));
    if (target.starts_with('/') || links == kMostLinks) done = "/";
    if (++links > kMostLinks) break;
    push(target);
  }
  paths.push_back(std::move(done));
  return paths;
}

std::string FileTree::content_of(const std::string& path, std::size_t limit) const {
  const std::string file = resolve(path);
  return S_ISREG(info(file).mode) ? read(file, limit) : "";
}

std::string FileTree::find_command(const std::string& name, const std::vector<std::string>& folders) const {
  for (const std::string& folder : folders) {
    if (const std::uint32_t mode = mode_of(joined(folder, name)); S_ISREG(mode) && (mode & 0111) != 0)
      return joined(folder, name);
  }
  return "";
}

FileInfo RootFolder::info(const std::string& located) const {
  const std::string path = top_.native() + located;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return {};
  std::error_code gone;
  return {status.st_mode,
          static_cast<std::uint64_t>(status.st_size),
          S_ISLNK(status.st_mode) ? fs::read_symlink(path, gone) : "",
          status.st_mtime,
          status.st_uid,
          {status.st_dev, status.st_ino}};
}

std::vector<std::string> RootFolder::list(const std::string& located) const {
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(top_.native() + located))
    names.push_back(entry.filename());
  std::ranges::sort(names);
  return names;
}

std::string RootFolder::read(const std::string& located, std::size_t limit) const {
  std::ifstream file(top_.native() + located, std::ios::binary);
  std::string content(std::min<std::size_t>(limit, info(located).size), '\0');
  if (file) content.resize(file.read(content.data(), std::ssize(content)).gcount());
  if (!file.is_open() || file.bad())
    throw std::system_error(errno, std::generic_category(), top_.native() + located);
  return content;
}

}  // namespace simi::reader
