// The file system that the kernel, or tar, would make of an image's entries, and the changing of files in it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "packaging/initramfs/image.h"
#include "script_reader/file_tree.h"

namespace simi::initramfs {

struct Change {
  std::uint32_t mode;
  std::string data;  // For a symbolic link, its target.
};
using Changes = std::map<std::string, Change>;  // By located path.

class ArchiveTree final : public reader::FileTree {
 public:
  explicit ArchiveTree(Image& image);

  [[nodiscard]] reader::FileInfo info(const std::string& located) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& located) const override;
  [[nodiscard]] std::string read(const std::string& located, std::size_t limit) const override;

  // Changes the entries of the initramfs, which then refer to `changes`. The tree is out of date afterwards.
  void apply(const Changes& changes);

 private:
  // A name in the image.
  struct Node {
    Entry* entry;
    std::shared_ptr<std::vector<Entry*>> hard_links;  // All entries that name this file, `entry` among them.
    Archive* archive = nullptr;
    Part* part = nullptr;

    [[nodiscard]] std::string_view data() const;
    void leave_hard_links();
  };

  void add(Node node);
  void add_tar_members(std::string_view tar);

  Image& image_;
  // A later archive may hold a path again; the last one counts.
  std::unordered_map<std::string, std::vector<Node>> versions_;
  std::unordered_map<std::string, std::set<std::string>> children_{{"/", {}}};
  Archive tar_entries_;
  std::deque<std::string> tar_data_;  // What does not lie in the archive in one piece.
};

}  // namespace simi::initramfs
