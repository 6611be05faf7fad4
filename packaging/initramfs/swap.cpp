#include "packaging/initramfs/swap.h"

#include <sys/stat.h>

#include <algorithm>

#include "packaging/initramfs/applets.h"
#include "packaging/initramfs/refusal.h"
#include "script_reader/first_line.h"
#include "script_reader/programs.h"
#include "script_reader/text.h"

namespace simi::initramfs {
namespace {

using reader::is_listed;
using reader::last_name;

constexpr const char* kSimi = "simi";
constexpr const char* kReader = "the shell that reads or starts it";

bool starts_in_sh(const reader::FoundScript& script) {
  const std::string_view program = last_name(reader::intended_program(script.text));
  return program.empty() ? reader::language_of(script.text) == reader::Language::kSh
                         : is_listed("sh ash dash simi openrc-run runscript", program);
}

}  // namespace

std::vector<std::string> all_paths(const reader::FileTree& tree) {
  std::vector<std::string> paths;
  for (std::vector<std::string> folders{"/"}; !folders.empty();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    for (const std::string& name : tree.list(folder)) {
      paths.push_back(reader::joined(folder, name));
      if (S_ISDIR(tree.info(paths.back()).mode)) folders.push_back(paths.back());
    }
    if (paths.size() > kMostFiles) refuse_as_too_large();
  }
  return paths;
}

std::string relative_target(const std::string& path, const std::string& file) {
  return std::filesystem::path(file).lexically_relative(reader::folder_of(path));
}

Swap::Swap(const reader::FileTree& tree, const Options& options)
    : old_shell(tree.content_of("/bin/sh")),
      tree_(tree),
      found_(reader::search({"/"}, {.root = &tree, .starts_in_sh = starts_in_sh})),
      paths_(all_paths(tree)) {
  if (const std::uint32_t mode = tree.info(tree.locate("/bin/sh")).mode; mode == 0 || S_ISDIR(mode))
    refuse("there is no /bin/sh in it to replace");
  for (reader::FoundScript& script : found_) {
    if (script.reach == reader::Reach::kNone || script.role == reader::Role::kGuess) continue;
    std::erase(script.text, '\0');  // As the shell does.
    scripts.push_back({&script, script.reach == reader::Reach::kRead, reader::usage_of(script.text)});
  }
  choose_shells(options.also_ash);
  refuse_applets_that_link_to_the_shell();
  // With --also-ash, the scripts of a busybox that is not /bin/sh lose its applets too.
  const bool is_only_ash = options.also_ash && !reader::is_busybox(old_shell);
  const Applets applets(tree, is_only_ash ? tree.content_of("/bin/ash") : old_shell, scripts, warnings);
  for (const std::string& path : paths_) {
    // It acts as the link's name whatever its own is, but must outlive the swap.
    if (busybox.empty() && last_name(path).starts_with("busybox") && !is_replaced(path) &&
        applets.is_at(path))
      busybox = path;
  }
  if (options.adds_links) applet_links = applets.missing_links(busybox);
  std::erase_if(applet_links, [&](const auto& link) { return replaced.contains(link.first); });
  prefers_applets_ =
      applets.needs_no_links() || reader::runs_applets_without_links(tree.content_of("/bin/busybox")) == true;
  if (prefers_applets_)
    warnings.emplace_back(
        "the image's busybox prefers its applets to PATH; those such as setsid may start ash for `sh`");
  if (const std::string trouble = trouble_with_init(); !trouble.empty())
    warnings.push_back("/init will not run in simi: " + trouble);
}

void Swap::choose_shells(bool also_ash) {
  std::set<std::string> folders(reader::kUsualPath.begin(), reader::kUsualPath.end());
  for (const ShellScript& script : scripts) folders.merge(script.usage.search_folders());
  // An image that has a simi keeps it in the same file, and every copy of that one goes.
  const std::string installed = tree_.find_command("simi", reader::kUsualPath);
  const std::string old_simi = reader::is_simi(tree_.content_of(installed)) ? tree_.resolve(installed)
                               : reader::is_simi(old_shell)                 ? tree_.resolve("/bin/sh")
                                                                            : "";
  home = old_simi.empty() ? tree_.locate("/bin/sh") : old_simi;
  replaced = {home, tree_.locate("/bin/sh")};
  const std::set<std::string> copies = {tree_.content_of(old_simi),
                                        reader::is_simi(old_shell) ? old_shell : ""};
  for (const std::string& copy : copies) {
    if (copy.empty()) continue;
    for (const std::string& path : paths_) {
      if (const reader::FileInfo info = tree_.info(path);
          S_ISREG(info.mode) && info.size == copy.size() && tree_.read(path, SIZE_MAX) == copy)
        replaced.insert(path);
    }
  }
  if (also_ash) replaced.insert(tree_.locate("/bin/ash"));
  if (also_ash && tree_.mode_of("/usr/bin/ash") != 0) replaced.insert(tree_.locate("/usr/bin/ash"));
  std::set<std::string> others;
  for (const std::string& folder : folders) {
    const std::string path = tree_.locate(folder + "/sh");
    if (!S_ISREG(tree_.mode_of(path)) || is_replaced(path)) continue;
    (tree_.content_of(path) == old_shell ? replaced : others).insert(path);
  }
  for (const std::string& path : others)
    warnings.push_back(path + " is not the shell that /bin/sh was, and stays");
}

void Swap::refuse_applets_that_link_to_the_shell() const {
  for (const std::string& path : paths_) {
    if (is_listed("sh ash dash simi init linuxrc", last_name(path)) || !S_ISLNK(tree_.info(path).mode))
      continue;
    for (const std::string& step : tree_.chain(path)) {
      if (replaced.contains(step) && !reader::is_simi(tree_.content_of(path)))
        refuse("{} is a link to /bin/{} and would become simi too; point it at busybox first", path,
               last_name(step));
    }
  }
}

bool Swap::is_replaced(const std::string& path) const {
  return std::ranges::any_of(tree_.chain(path),
                             [&](const std::string& step) { return replaced.contains(step); });
}

Changes Swap::links() const {
  Changes changes;
  for (const auto& [path, target] : applet_links) changes[path] = {S_IFLNK | 0777, target};
  for (const std::string& path : replaced) {
    // A link that leads there already stays as it is.
    const std::vector<std::string> chain = tree_.chain(path);
    if (std::ranges::count(chain, home) == 0) changes[path] = {S_IFLNK | 0777, relative_target(path, home)};
  }
  return changes;
}

std::string Swap::shell_at(const std::string& path) const {
  if (is_replaced(path)) return kSimi;
  if (applet_links.contains(tree_.locate(path))) return kAsh;
  const auto [known, is_new] = programs_.try_emplace(path);
  if (is_new)
    known->second = !S_ISREG(tree_.mode_of(path))                ? path + ", which the image lacks"
                    : reader::is_busybox(tree_.content_of(path)) ? kAsh
                                                                 : path;
  return known->second;
}

std::string Swap::shell_of(std::string_view script) const {
  const std::optional<reader::Interpreter> line = reader::interpreter_of(script);
  if (!line) return kReader;
  if (is_listed("openrc-run runscript", last_name(line->program))) return shell_at("/bin/sh");
  const std::string wanted(reader::intended_program(script));
  const bool is_there =
      S_ISREG(tree_.mode_of(line->program)) || applet_links.contains(tree_.locate(line->program));
  if (last_name(line->program) != "env" || line->argument.empty() || !is_there)
    return shell_at(line->program);
  // A standalone busybox's env looks among its applets first.
  if (is_listed("sh ash", wanted) && shell_at(line->program) == kAsh && prefers_applets_) return kAsh;
  const std::string found = wanted.find('/') != std::string::npos ? wanted : tree_.find_command(wanted);
  return shell_at(found.empty() ? "/bin/" + wanted : found);
}

std::map<std::string, std::string> Swap::shells() const {
  std::map<std::string, std::string> shells;
  for (const reader::FoundScript& script : found_) {
    if (script.role != reader::Role::kGuess && script.error.empty())
      shells[script.path] = shell_of(script.text);
  }
  for (const ShellScript& script : scripts) {
    if (!script.is_read || !script.found->error.empty()) continue;
    if (std::string& shell = shells[script.found->path]; shell != kSimi && shell != kReader)
      shell = "simi, which reads it with the dot command";
  }
  return shells;
}

// Empty if the image has no /init, or it will run in simi.
std::string Swap::trouble_with_init() const {
  if (!S_ISREG(tree_.mode_of("/init")) || is_replaced("/init")) return "";
  const std::string head = tree_.content_of("/init", reader::kHeadSize);
  if (reader::processor_of(head) != reader::Processor())
    return "it is a program, and only the scripts that it starts can";
  const std::string shell = shell_of(head);
  if (shell == kReader) return "it does not begin with #!, so the kernel cannot start it";
  if (shell == kSimi) return "";
  const bool names_ash = is_listed("/bin/ash /usr/bin/ash", reader::interpreter_of(head)->program);
  return fmt::format("it runs in {}; {}", shell, names_ash ? "use --also-ash" : "begin it with #!/bin/sh");
}

}  // namespace simi::initramfs
