// What has to change in an image for simi to be its shell, and what each script will then run in.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "packaging/initramfs/archive_tree.h"
#include "script_reader/search.h"
#include "script_reader/usage.h"

namespace simi::initramfs {

inline constexpr const char* kAsh = "busybox's ash";

// A script of the image that sh starts or reads.
struct ShellScript {
  const reader::FoundScript* found;
  bool is_read;
  reader::Usage usage;
};

// Paths are located: they have no link among their folders.
class Swap {
 public:
  struct Options {
    bool also_ash = false;
    bool adds_links = true;
  };

  // Throws a Refusal if simi cannot take the shell's place, whatever the scripts hold.
  Swap(const reader::FileTree& tree, const Options& options);

  // All but the new program, which goes to `home`.
  [[nodiscard]] Changes links() const;
  // What each script will run in; those for other shells, such as bash, among them.
  [[nodiscard]] std::map<std::string, std::string> shells() const;

  std::string old_shell;                            // The program that /bin/sh leads to.
  std::string home;                                 // The one file that is to hold simi.
  std::set<std::string> replaced;                   // What is to lead to simi, with `home`.
  std::string busybox;                              // The file that the next lead to.
  std::map<std::string, std::string> applet_links;  // Each with its target.
  std::vector<ShellScript> scripts;
  std::vector<std::string> warnings;

 private:
  void choose_shells(bool also_ash);
  void refuse_applets_that_link_to_the_shell() const;
  [[nodiscard]] bool is_replaced(const std::string& path) const;
  [[nodiscard]] std::string shell_at(const std::string& path) const;
  [[nodiscard]] std::string shell_of(std::string_view script) const;
  [[nodiscard]] std::string trouble_with_init() const;

  const reader::FileTree& tree_;
  std::vector<reader::FoundScript> found_;
  std::vector<std::string> paths_;  // All that the image has.
  bool prefers_applets_ = false;
  mutable std::map<std::string, std::string> programs_;  // What shell_at has said of those that stay.
};

// Every path of a tree but its root, each folder before what it holds.
std::vector<std::string> all_paths(const reader::FileTree& tree);

// The target for a link at `path` that is to lead to `file`.
std::string relative_target(const std::string& path, const std::string& file);

}  // namespace simi::initramfs
