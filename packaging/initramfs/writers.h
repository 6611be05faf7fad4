// Writes a root: as an initramfs or a folder with the swap made, or unpacked for the lab. What fails leaves
// nothing behind. Every path here has been located in its tree, so none leads through a link of the image.
#pragma once

#include <filesystem>

#include "packaging/initramfs/archive_tree.h"

namespace simi::initramfs {

void write_new_file(const std::filesystem::path& file, std::string_view data,
                    std::filesystem::perms permissions);

// Each returns its warnings.
std::vector<std::string> change_folder(const std::filesystem::path& top, const Changes& changes);
std::vector<std::string> write_changed_copy(const std::filesystem::path& old, const Changes& changes,
                                            const std::filesystem::path& copy);

// The owner may read and write everything, as root could. Devices become empty files.
void unpack(const reader::FileTree& tree, const std::filesystem::path& folder);

}  // namespace simi::initramfs
