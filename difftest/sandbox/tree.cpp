#include "difftest/sandbox/tree.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "difftest/cases/text.h"
#include "observer/fd.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using observer::check;

constexpr std::size_t kLargestKeptFile = 1 << 20;
constexpr std::size_t kContentBudget = 16 << 20;
constexpr std::size_t kNameBudget = 16 << 20;

// Returns whether the name was free and had its parent.
bool create(const std::string& path, const SuppliedFile& file) {
  if (file.type == FileType::kDirectory) return mkdir(path.c_str(), S_IRWXU) == 0;
  if (file.type == FileType::kSymlink) return symlink(file.content.c_str(), path.c_str()) == 0;
  return mknod(path.c_str(), (file.type == FileType::kFifo ? S_IFIFO : S_IFREG) | S_IRWXU, 0) == 0;
}

// Every run places dozens of files, so the usual case is tried before anything is looked up.
void place_file(const std::string& path, const SuppliedFile& file) {
  if (!create(path, file)) {
    if (file.type == FileType::kDirectory && fs::is_directory(path)) return;
    fs::create_directories(fs::path(path).parent_path());
    fs::remove(path);
    check(create(path, file) ? 0 : -1, path);
  }
  if (file.type == FileType::kRegular && !file.content.empty()) write_file(path, file.content);
  if (file.type != FileType::kSymlink) check(chmod(path.c_str(), file.mode), path);
}

// Blocks of zeros are skipped, so that a hole equals written zeros and a sparse terabyte takes no time.
std::string digest(const std::string& path) {
  constexpr off_t kBlock = 4096;
  const observer::Fd file(check(open(path.c_str(), O_RDONLY | O_CLOEXEC), path));
  std::size_t sum = 0;
  char buffer[kBlock];
  for (off_t at = 0; at >= 0 && (at = lseek(file.get(), at, SEEK_DATA)) >= 0;) {
    at -= at % kBlock;
    const std::string_view block(buffer, check(pread(file.get(), buffer, kBlock, at), path));
    if (block.find_first_not_of('\0') != std::string_view::npos) {
      sum = (sum ^ at) * 0x9E3779B97F4A7C15U + std::hash<std::string_view>()(block);
    }
    if (block.size() < kBlock) break;
    at += kBlock;
  }
  return fmt::format("{} bytes, checksum {:016x}", fs::file_size(path), sum);
}

FileType type_of(mode_t mode) {
  if (S_ISREG(mode)) return FileType::kRegular;
  if (S_ISDIR(mode)) return FileType::kDirectory;
  if (S_ISLNK(mode)) return FileType::kSymlink;
  return S_ISFIFO(mode) ? FileType::kFifo : FileType::kOther;
}

// Takes what it keeps of a file from `budget`.
TreeEntry read_entry(const std::string& path, const std::string& name, std::size_t& budget) {
  struct stat status {};
  check(lstat(path.c_str(), &status), "cannot read the tree at " + name.substr(0, 100));
  TreeEntry entry{type_of(status.st_mode), status.st_mode & 07777};
  if (entry.type == FileType::kSymlink) {
    entry.content = fs::read_symlink(path);
  } else if (entry.type == FileType::kRegular && status.st_size > 0) {
    if (faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) check(chmod(path.c_str(), S_IRUSR), path);
    const auto size = static_cast<std::size_t>(status.st_size);
    entry.is_digest = size > std::min(kLargestKeptFile, budget);
    entry.content = entry.is_digest ? digest(path) : read_file(path);
    budget -= entry.is_digest ? 0 : size;
  }
  return entry;
}

}  // namespace

TreeEntry read_entry(const std::string& path) {
  std::size_t budget = kContentBudget;
  return read_entry(path, path, budget);
}

void place_files(const std::string& root, const std::vector<SuppliedFile>& files) {
  for (const SuppliedFile& file : files) {
    try {
      place_file(root + file.path, file);
    } catch (const std::system_error& error) {
      throw Obstructed(Obstacle::kWorld,
                       fmt::format("cannot supply {}: {}", file.path, error.code().message()));
    }
  }
}

bool holds(const std::string& path, const TreeEntry& entry) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || type_of(status.st_mode) != entry.type ||
      (status.st_mode & 07777) != entry.mode)
    return false;
  if (entry.type == FileType::kSymlink) return fs::read_symlink(path).native() == entry.content;
  if (entry.type != FileType::kRegular) return true;
  if (entry.is_digest) return digest(path) == entry.content;
  return std::cmp_equal(status.st_size, entry.content.size()) && read_file(path) == entry.content;
}

void remove_tree(const std::string& root) {
  std::error_code error;
  fs::remove_all(root, error);
  if (error != std::errc::permission_denied) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (fs::is_directory(entry.symlink_status())) fs::permissions(entry, fs::perms::owner_all);
  }
  fs::remove_all(root);
}

Tree read_tree(const std::string& root, std::string_view closed) {
  Tree tree{{"/", {}}};
  std::size_t budget = kContentBudget;
  std::size_t names = 0;
  // Names sort after their parent's, so the loop meets what it inserts, and spends the budget in a fixed
  // order.
  for (auto& [name, entry] : tree) {
    if (name == closed) continue;
    const std::string path = root + name;
    entry = read_entry(path, name, budget);
    if (entry.type == FileType::kDirectory) {
      if ((entry.mode & S_IRWXU) != S_IRWXU) check(chmod(path.c_str(), S_IRWXU), path);
      for (const fs::path& child : fs::directory_iterator(path)) tree[child.native().substr(root.size())];
    }
    if ((names += name.size()) > kNameBudget) throw std::runtime_error("the names in the tree pass 16 MiB");
  }
  tree.erase(std::string(closed));
  return tree;
}

}  // namespace simi::difftest
