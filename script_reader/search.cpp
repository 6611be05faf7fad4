// The walk, and what makes a file a script. library_search.cpp has the rest of Search.
#include "script_reader/search.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>

#include "script_reader/first_line.h"
#include "script_reader/printable.h"
#include "script_reader/text.h"

namespace simi::reader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSniffedSize = 4096;
constexpr std::size_t kLargestScript = 64 << 20;

const FileTree& tree_or_machine(const FileTree* root) {
  static const RootFolder machine("");
  return root != nullptr ? *root : machine;
}

std::string absolute(const std::string& path, const FileTree* root) {
  return root != nullptr || path.empty() ? path : fs::absolute(path).native();
}

// The next three take a path from the root of a system. dracut's /init reads these.
bool is_hook(std::string_view path) {
  static const RE2 kPlaces(R"((?:/usr|/var)?/lib/dracut/hooks/.*\.sh)", RE2::Latin1);
  return RE2::FullMatch(path, kPlaces);
}

// /scripts and /conf are those of initramfs-tools.
bool is_library(std::string_view path) {
  static const RE2 kPlaces(R"(/etc/profile|/scripts/.*|/conf/conf\.d/.*|/(?:conf|etc/conf\.d)/[^/]*\.conf)",
                           RE2::Latin1);
  return RE2::FullMatch(path, kPlaces);
}

// The shell itself runs a command that has no #!. Elsewhere, an executable bit may be an accident.
bool is_command(std::string_view path) {
  static const RE2 kPlaces(R"(/init|.*/(?:s?bin|init\.d)/[^/]*)", RE2::Latin1);
  return RE2::FullMatch(path, kPlaces);
}

}  // namespace

void PassedOver::add(const std::string& reason, const std::string& path) {
  Tally& tally = by_reason[reason];
  if (tally.count++ == 0) tally.example = printable(path);
}

std::string PassedOver::describe() const {
  std::size_t total = 0;
  std::string reasons;
  for (const auto& [reason, tally] : by_reason) {
    reasons += fmt::format("{}{} {} ({}{})", total > 0 ? "; " : "", tally.count, reason,
                           tally.count > 1 ? "such as " : "", tally.example);
    total += tally.count;
  }
  return total == 0 ? "" : fmt::format("passed over {} file{}: {}", total, total == 1 ? "" : "s", reasons);
}

FoundScript read_script(const std::string& path, const FileTree* root) {
  const FileTree& tree = tree_or_machine(root);
  const std::string file = tree.resolve(absolute(path, root));
  FoundScript script{path, file};
  const FileInfo info = tree.info(file);
  try {
    if (!S_ISREG(info.mode))
      throw std::runtime_error(info.mode == 0 ? "No such file or directory" : "not a regular file");
    std::string text = tree.read(file, info.size > kLargestScript ? kHeadSize : kLargestScript);
    const std::string_view kind = binary_kind(std::string_view(text).substr(0, kHeadSize));
    script.is_binary = !kind.empty();
    if (script.is_binary) throw std::runtime_error(fmt::format("it is not a script but {}", kind));
    if (info.size > kLargestScript) throw std::runtime_error("it is larger than 64 MiB");
    // Read as one line, such a file would be one long comment.
    if (text.find('\n') >= text.size() - 1 && with_plain_line_ends(text).find('\r') != std::string::npos)
      throw std::runtime_error("its lines end in a bare carriage return");
    script.text = std::move(text);
  } catch (const std::system_error& error) {
    script.error = "cannot read it: " + error.code().message();
  } catch (const std::runtime_error& error) {
    script.error = error.what();
  }
  return script;
}

void require_paths(const std::vector<std::string>& paths, const FileTree* root) {
  for (const std::string& path : paths) {
    const std::uint32_t mode = path.empty() ? 0 : tree_or_machine(root).mode_of(absolute(path, root));
    if (S_ISREG(mode) || S_ISDIR(mode)) continue;
    throw std::runtime_error(
        fmt::format("{}{}: {}", path, root != nullptr ? " in the image" : "",
                    mode == 0 ? "No such file or directory" : "neither a regular file nor a folder"));
  }
}

Search::Search(const std::vector<std::string>& paths, SearchOptions options) : options_(std::move(options)) {
  const bool is_in_root = options_.root != nullptr;
  open_.push_back({{}, {paths.rbegin(), paths.rend()}, is_in_root ? "/" : ""});
  if (!is_in_root && !options_.takes_named_files && fs::exists(fs::symlink_status("bin/sh")))
    open_[0].top = fs::current_path();
}

const FileTree& Search::tree() const { return tree_or_machine(options_.root); }

std::optional<FoundScript> Search::next() {
  while (!open_.empty() && (open_.size() > 1 || !open_[0].names.empty())) {
    Folder& folder = open_.back();
    if (folder.names.empty()) {
      open_.pop_back();
      continue;
    }
    const std::string name = std::move(folder.names.back());
    folder.names.pop_back();
    const bool is_named = open_.size() == 1;
    Place place{joined(folder.place.path == "." ? "" : folder.place.path, name),
                joined(folder.place.located, name)};
    if (is_named) {
      place = {(fs::path(options_.root != nullptr ? "/" : "") / name).lexically_normal(),
               tree().locate(absolute(name, options_.root))};
      if (place.path == "./") place.path = ".";
    }
    if (std::optional<FoundScript> script = visit(place, is_named && options_.takes_named_files))
      return script;
  }
  while (!links_.empty()) {
    const Place link = std::move(links_.front());
    links_.pop_front();
    if (std::optional<FoundScript> script = visit_file(link, tree().resolve(link.located))) return script;
  }
  return next_library();
}

std::optional<FoundScript> Search::visit(const Place& place, bool is_named) {
  const FileInfo own = tree().info(place.located);
  const std::string file = S_ISLNK(own.mode) ? tree().resolve(place.located) : place.located;
  const std::uint32_t mode = S_ISLNK(own.mode) ? tree().info(file).mode : own.mode;
  if (S_ISDIR(is_named ? mode : own.mode) && (is_named || open_.size() > 1))
    return enter({place.path, file}, is_named);
  if (is_named) {
    if (options_.links != Links::kEach && taken_.contains(file)) return std::nullopt;
    return take(place.path, file, Role::kNamed);
  }
  if (S_ISREG(own.mode)) return visit_file(place, file);
  if (!S_ISREG(mode) || options_.links == Links::kSkip || points_into_image(own.target)) {
    pass_over(S_ISLNK(own.mode) ? "links that are not followed" : "special", place.path);
  } else if (options_.links == Links::kEach) {
    return visit_file(place, file);
  } else {
    links_.push_back(place);
  }
  return std::nullopt;
}

std::optional<FoundScript> Search::visit_file(const Place& place, const std::string& file) {
  if (options_.links != Links::kEach && taken_.contains(file)) return std::nullopt;
  const bool has_extension = place.path.ends_with(".sh");
  std::string head;
  try {
    head = tree().read(file, kSniffedSize);
  } catch (const std::system_error&) {
    // It counts only by its name: an image is full of private files that are not scripts.
    if (!has_extension) return pass_over(kUnreadable, place.path), std::nullopt;
  }
  const std::string& top = open_.back().top;
  const std::string inside = top.empty() ? "" : place.located.substr(top == "/" ? 0 : top.size());
  const Language language = language_of(head);
  const bool is_text = head.find('\0') == std::string::npos;
  std::optional<Role> role;
  if (language == Language::kSh || language == Language::kLarger ||
      (language == Language::kUnnamed && has_extension) ||
      (options_.is_also_script && options_.is_also_script(head))) {
    role =
        head.starts_with('#') && !head.starts_with("#!") && !has_extension && language != Language::kUnnamed
            ? Role::kLibrary
            : Role::kProgram;
  } else if (language == Language::kUnnamed && is_text) {
    if (is_command(inside) && (tree().info(file).mode & 0111) != 0) role = Role::kProgram;
    if (is_library(inside)) role = Role::kLibrary;
  }
  if (role || (is_text && language == Language::kUnnamed))
    met_.emplace(last_name(place.path), Place{place.path, file});
  if (role) {
    FoundScript script = take(place.path, file, *role);
    script.is_read_by_sh = is_hook(inside) || inside == "/etc/profile";
    return script;
  }
  if (is_text && language == Language::kUnnamed) {
    other_text_.emplace(file, place.path);
  } else {
    pass_over(is_text ? "for another interpreter" : "binary", place.path);
  }
  return std::nullopt;
}

std::optional<FoundScript> Search::enter(const Place& place, bool is_named) {
  std::vector<std::string> names;
  try {
    names = tree().list(place.located);
  } catch (const std::system_error& error) {
    return FoundScript{.path = place.path,
                       .file = place.located,
                       .role = Role::kFolder,
                       .error = "cannot list the folder: " + error.code().message()};
  }
  if (!is_named &&
      (std::ranges::binary_search(names, options_.marker_to_skip) || last_name(place.path) == ".git")) {
    pass_over(options_.marker_to_skip.empty() ? "folders of git"
                                              : "folders of git or with " + options_.marker_to_skip,
              place.path);
    return std::nullopt;
  }
  std::ranges::reverse(names);
  std::string top = open_.back().top;
  if (top.empty() && last_name(place.located) != "usr" &&
      tree().info(joined(place.located, "bin")).mode != 0 &&
      tree().info(tree().locate(joined(place.located, "bin/sh"))).mode != 0) {
    top = place.located;
  }
  open_.push_back({place, std::move(names), std::move(top)});
  return std::nullopt;
}

// In an unpacked image, a link to /usr/bin/x means the image's own file, which the walk meets in its place.
bool Search::points_into_image(const std::string& target) const {
  const std::vector<std::string_view> names = split(target, "/");
  if (options_.root != nullptr || !target.starts_with('/') || names.empty()) return false;
  return std::any_of(open_.begin() + 1, open_.end(), [&](const Folder& folder) {
    return S_ISDIR(tree().mode_of(joined(folder.place.located, names[0])));
  });
}

FoundScript Search::take(const std::string& path, const std::string& file, Role role) {
  taken_.insert(file);
  FoundScript script = read_script(file, options_.root);
  script.path = path;
  script.role = role;
  return script;
}

void Search::pass_over(const std::string& reason, const std::string& path) const {
  if (options_.pass_over) options_.pass_over(reason, path);
}

}  // namespace simi::reader
