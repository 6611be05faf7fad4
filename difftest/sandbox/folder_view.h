// Makes a user's folder fit to lie below a sandbox's overlay, once for all the runs of a command.
//
// An overlay lets a run change only what the sandbox's user owns. So a folder that is all that user's own is
// taken as it is, one with another single owner is mounted with the owner changed where we have the
// privilege, and any other is copied.
#pragma once

#include <filesystem>
#include <optional>

#include "difftest/sandbox/temporary_folder.h"

namespace simi::difftest {

class FolderView {
 public:
  // No other thread may have been started yet. Throws if the folder must be copied and is too large for that.
  explicit FolderView(const std::filesystem::path& folder);
  FolderView(const FolderView&) = delete;
  ~FolderView();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::optional<TemporaryFolder> temporary_;
  std::filesystem::path path_;
  bool is_mounted_ = false;
};

// Keeps times and modes. What cannot be read, sockets, devices and the lab's own folders are left out.
void copy_folder(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace simi::difftest
