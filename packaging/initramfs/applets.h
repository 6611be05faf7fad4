// The applets that the old shell could reach without a link, and the links that simi needs to find them.
// Only a busybox built as a "standalone shell" has any: it runs its applets whatever PATH holds.
#pragma once

#include "packaging/initramfs/swap.h"

namespace simi::initramfs {

class Applets {
 public:
  using Links = std::map<std::string, std::string>;  // Each with its target.

  Applets(const reader::FileTree& tree, std::string shell, const std::vector<ShellScript>& scripts,
          std::vector<std::string>& warnings);

  [[nodiscard]] bool needs_no_links() const { return !names_.empty(); }
  // Whether the path leads to this very busybox.
  [[nodiscard]] bool is_at(const std::string& path) const;
  // `home` is where the busybox stays; empty if nowhere. Throws a Refusal if a link is needed and has no
  // place.
  [[nodiscard]] Links missing_links(const std::string& home) const;

 private:
  using Names = std::set<std::string>;

  [[nodiscard]] Names named_by(const ShellScript& script) const;
  void add_links(Links& links, const Names& names, std::vector<std::string> folders, const std::string& home,
                 const std::string& user) const;

  const reader::FileTree& tree_;
  std::string program_;
  const std::vector<ShellScript>& scripts_;
  Names names_;
  Names named_;  // Those that some script spells out.
};

}  // namespace simi::initramfs
