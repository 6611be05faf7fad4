#include "packaging/initramfs/applets.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "packaging/initramfs/refusal.h"
#include "script_reader/programs.h"
#include "script_reader/text.h"

namespace simi::initramfs {

Applets::Applets(const reader::FileTree& tree, std::string shell, const std::vector<ShellScript>& scripts,
                 std::vector<std::string>& warnings)
    : tree_(tree), program_(std::move(shell)), scripts_(scripts) {
  const std::optional<bool> is_standalone = reader::runs_applets_without_links(program_);
  if (!reader::is_busybox(program_) || is_standalone == false) return;
  for (const std::string_view shell_name : {"sh", "ash"}) {
    for (const std::string_view name : reader::applets_of(program_, shell_name)) names_.emplace(name);
  }
  if (names_.empty() && is_standalone)
    warnings.emplace_back("busybox's table of applets was not found, so missing links cannot be added");
  names_.erase("sh");
  names_.erase("busybox");
  // Without its help text, a busybox is known to be standalone only if its image could not work otherwise.
  const auto is_linked = [&](const std::string& name) {
    return name != "ash" && is_at(tree.find_command(name));
  };
  if (!is_standalone && std::ranges::any_of(names_, is_linked)) {
    warnings.emplace_back(
        "busybox does not say whether its shell runs applets that have no link; none was added");
    names_.clear();
  }
  for (const ShellScript& script : scripts) named_.merge(named_by(script));
  std::vector<std::string> others;
  for (const std::string& name : named_) {
    if (const std::string path = tree.find_command(name); !path.empty() && !is_at(path))
      others.push_back(path);
  }
  if (!others.empty())
    warnings.push_back(fmt::format("where scripts may have got busybox's applets, they will get {}",
                                   fmt::join(others, ", ")));
}

bool Applets::is_at(const std::string& path) const {
  return tree_.info(tree_.resolve(path)).size == program_.size() && tree_.content_of(path) == program_;
}

// Every word may be a command: one that is stored in a variable, or given to `eval` or `exec`.
Applets::Names Applets::named_by(const ShellScript& script) const {
  Names named;
  for (const std::string_view line :
       reader::split(names_.empty() ? std::string_view() : script.found->text, "\n")) {
    if (line.find_first_not_of(" \t") == line.find('#')) continue;
    for (const std::string_view word : reader::split(line, " \t\r!\"#$%&'()*+,/:;<=>?@[\\]^`{|}~")) {
      if (const auto name = names_.find(std::string(word)); name != names_.end()) named.insert(*name);
    }
  }
  return named;
}

Applets::Links Applets::missing_links(const std::string& home) const {
  Links links;
  // It also served a prompt, and names that no script spells out.
  add_links(links, home.empty() ? named_ : names_, reader::kDefaultPath, home, "the scripts");
  for (const ShellScript& script : scripts_) {
    const std::string& path = script.found->path;
    for (const std::string& value : script.usage.search_paths) {
      if (names_.empty() || reader::has(value, "$")) continue;
      const std::vector<std::string_view> folders = reader::split(value, ":");
      add_links(links, path == "/init" ? named_ : named_by(script), {folders.begin(), folders.end()}, home,
                path + " with its PATH");
    }
  }
  return links;
}

void Applets::add_links(Links& links, const Names& names, std::vector<std::string> folders,
                        const std::string& home, const std::string& user) const {
  std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  std::ranges::stable_partition(folders, [](const std::string& folder) { return folder == "/bin"; });
  for (std::string& folder : folders) folder = tree_.resolve(folder);
  for (const std::string& name : names) {
    const auto has_link = [&](const std::string& folder) {
      return links.contains(reader::joined(folder, name));
    };
    if (!tree_.find_command(name, folders).empty() || std::ranges::any_of(folders, has_link)) continue;
    const auto free = std::ranges::find_if(folders, [&](const std::string& folder) {
      return S_ISDIR(tree_.info(folder).mode) && tree_.info(reader::joined(folder, name)).mode == 0;
    });
    if (free == folders.end() || home.empty()) {
      refuse("{} would no longer find busybox's {}, and {}; --no-links swaps all the same", user, name,
             home.empty() ? "busybox is only there as the shell" : "there is no place for a link");
    }
    const std::string path = reader::joined(*free, name);
    links[path] = relative_target(path, home);
  }
}

}  // namespace simi::initramfs
