#include "script_reader/search.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "script_reader/dot_commands.h"
#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/printable.h"
#include "script_reader/text.h"

namespace simi::reader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSniffedSize = 4096;
constexpr std::size_t kLargestScript = 64 << 20;
// A file that is read may give a variable its value, which leads to a further file.
constexpr int kRounds = 3;
// For completing the word of one dot command.
constexpr int kDeepestReference = 6;
constexpr std::ptrdiff_t kMostSteps = 64;

const FileTree& tree_or_machine(const FileTree* root) {
  static const RootFolder machine("");
  return root != nullptr ? *root : machine;
}

std::string absolute(const std::string& path, const FileTree* root) {
  return root != nullptr || path.empty() ? path : fs::absolute(path).native();
}

// What a text without #! is by its path from the root of a system.
std::optional<Role> role_by_place(std::string_view path, std::uint32_t mode) {
  // /scripts and /conf are those of initramfs-tools.
  static const Regex kLibraries(
      R"(/etc/profile|/scripts/.*|/conf/conf\.d/.*|/(conf|etc/conf\.d)/[^/]*\.conf)");
  // The shell itself runs a command that has no #!. Elsewhere, an executable bit may be an accident.
  static const Regex kCommands(R"(/init|.*/(?:s?bin|init\.d)/[^/]*)");
  if (RE2::FullMatch(path, kLibraries)) return Role::kLibrary;
  return (mode & 0111) != 0 && RE2::FullMatch(path, kCommands) ? std::optional(Role::kProgram) : std::nullopt;
}

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?[") != std::string_view::npos; }

bool fits(std::string_view pattern, const std::string& name) {
  return fnmatch(std::string(pattern).c_str(), name.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

// What a path must end with: the pattern without the unknown folders and the dots that it begins with.
std::string known_tail(std::string pattern) {
  static const Regex kSlashes("//+");
  static const Regex kUnknownStart(R"(^(?:[*.]*/)*(?:\*+$)?)");
  RE2::GlobalReplace(&pattern, kSlashes, "/");
  RE2::Replace(&pattern, kUnknownStart, "");
  return pattern;
}

// Where the path's last names begin, as many as `tail` has.
std::size_t start_of_tail(const std::string& path, const std::string& tail) {
  std::size_t start = path.size() + 1;
  for (auto names = std::ranges::count(tail, '/') + 1; names > 0 && start > 1; --names)
    start = path.rfind('/', start - 2) + 1;
  return start;
}

// A wildcard may fit any kind of file. One that is sure to be read may be written for another shell.
bool looks_like_script(const FoundScript& script, bool is_sure) {
  const Language language = language_of(script.text);
  if (!script.error.empty() || language == Language::kOther) return false;
  return language != Language::kUnnamed ||
         !(is_sure ? TolerantParse(script.text).script->error() : Script(script.text).error());
}

class Search {
 public:
  Search(const std::vector<std::string>& paths, const SearchOptions& options) : options_(options) {
    walk(paths);
    for (int round = 1; round <= kRounds; ++round) {
      // The list grows with each library that is taken.
      for (std::size_t next = 0; next < followed_.size(); ++next)
        seek_libraries(std::string(followed_[next]), round == kRounds);
      std::ranges::sort(followed_);
    }
    for (const auto& [located, file] : files_) {
      if (!file.is_taken && !file.met_as.empty()) options_.pass_over(kOtherText, file.met_as);
    }
    mark_reach();
  }

  std::vector<FoundScript> found;

 private:
  struct Place {
    std::string path;     // As it is shown.
    std::string located;  // In the tree.
  };
  struct Entry : Place {
    std::string top;  // The root of the system that it lies in, if that is known.
    int depth = 0;    // Below the path that was named.
  };
  struct Match : Place {
    bool is_sure;
  };
  struct File {
    std::string met_as;  // Its path, if it is text and the walk has met it.
    bool is_taken = false;
    bool names_no_shell = false;
    std::optional<Place> folder;  // Once it is followed.
    DotCommands dots;
    std::map<std::string, bool> reads;  // The sure ones, each with whether simi would get there.
    std::set<std::string> neighbours;   // The files that it reads or is read by, whose variables it shares.
    std::set<std::string> patterns;     // Those under which it was tried as a library.
  };

  void walk(const std::vector<std::string>& paths) {
    const fs::path start = options_.root != nullptr ? "/" : "";
    const bool is_here =
        start.empty() && !options_.takes_named_files && fs::exists(fs::symlink_status("bin/sh"));
    const fs::path top = is_here ? fs::current_path() : start;
    for (const std::string& path : std::views::reverse(paths)) {
      const std::string shown = (start / path).lexically_normal();
      pending_.push_back({{shown == "./" ? "." : shown, tree_.locate(absolute(path, options_.root))}, top});
    }
    while (!pending_.empty()) {
      const Entry entry = std::move(pending_.back());
      pending_.pop_back();
      visit(entry);
    }
    for (const Entry& link : links_) {
      if (const std::string file = tree_.resolve(link.located); !is_taken(file)) visit_file(link, file);
    }
  }

  [[nodiscard]] bool is_taken(const std::string& file) const {
    return files_.contains(file) && files_.at(file).is_taken;
  }

  void visit(const Entry& entry) {
    const bool is_named = entry.depth == 0 && options_.takes_named_files;
    const FileInfo own = tree_.info(entry.located);
    const std::string file = S_ISLNK(own.mode) ? tree_.resolve(entry.located) : entry.located;
    const std::uint32_t mode = S_ISLNK(own.mode) ? tree_.info(file).mode : own.mode;
    if (is_named ? S_ISDIR(mode) : S_ISDIR(own.mode) && entry.depth > 0) return enter(entry, file);
    if (!is_named && (!S_ISREG(mode) || (S_ISLNK(own.mode) && !follows_link(entry, own.target))))
      return options_.pass_over(S_ISLNK(own.mode) ? "links that are not followed" : "special", entry.path);
    if (options_.links != Links::kEach && is_taken(file)) return;
    if (is_named) return take(load({entry.path, file}, Role::kNamed));
    if (S_ISLNK(own.mode) && options_.links == Links::kOnce) return links_.push_back(entry);
    visit_file(entry, file);
  }

  // In an unpacked image, a link to /usr/bin/x means the image's own file, which the walk meets in its place.
  [[nodiscard]] bool follows_link(const Entry& link, const std::string& target) const {
    const std::vector<std::string_view> names = split(target, "/");
    const bool leaves_folder = options_.root == nullptr && target.starts_with('/') && !names.empty();
    std::string folder = link.located;
    for (int depth = link.depth; leaves_folder && depth > 0; --depth) {
      folder = folder_of(folder);
      if (S_ISDIR(tree_.mode_of(joined(folder, names[0])))) return false;
    }
    return options_.links != Links::kSkip;
  }

  void visit_file(const Entry& entry, const std::string& file) {
    const bool has_extension = entry.path.ends_with(".sh");
    std::string head;
    try {
      head = tree_.read(file, kSniffedSize);
    } catch (const std::system_error&) {
      // It counts only by its name: an image is full of private files that are not scripts.
      if (!has_extension) return options_.pass_over(kUnreadable, entry.path);
    }
    const std::string inside =
        entry.top.empty() ? "" : entry.located.substr(entry.top == "/" ? 0 : entry.top.size());
    const Language language = language_of(head);
    const bool is_text = head.find('\0') == std::string::npos;
    std::optional<Role> role = Role::kProgram;
    if (language == Language::kSh || language == Language::kLarger) {
      if (head.starts_with('#') && !head.starts_with("#!") && !has_extension) role = Role::kLibrary;
    } else if (!(language == Language::kUnnamed && has_extension) && !options_.is_also_script(head)) {
      if (!is_text || language == Language::kOther)
        return options_.pass_over(is_text ? "for another interpreter" : "binary", entry.path);
      role = role_by_place(inside, tree_.info(file).mode);
    }
    met_.emplace(last_name(entry.path), Place{entry.path, file});
    files_.try_emplace(file, File{entry.path});
    if (!role) return;
    FoundScript script = load({entry.path, file}, *role);
    // dracut's /init reads its hooks.
    static const Regex kReadBySh(R"(/etc/profile|(?:/usr|/var)?/lib/dracut/hooks/.*\.sh)");
    if (RE2::FullMatch(inside, kReadBySh)) script.reach = Reach::kRead;
    take(std::move(script));
  }

  void enter(const Entry& entry, const std::string& folder) {
    std::vector<std::string> names;
    try {
      names = tree_.list(folder);
    } catch (const std::system_error& error) {
      return take({entry.path, folder, Role::kFolder, "cannot list the folder: " + error.code().message()});
    }
    const std::string& marker = options_.marker_to_skip;
    if (entry.depth > 0 && (std::ranges::binary_search(names, marker) || last_name(entry.path) == ".git"))
      return options_.pass_over("folders of git" + (marker.empty() ? "" : " or with " + marker), entry.path);
    const bool is_top = entry.top.empty() && last_name(folder) != "usr" &&
                        std::ranges::binary_search(names, "bin") &&
                        tree_.info(tree_.locate(joined(folder, "bin/sh"))).mode != 0;
    for (const std::string& name : std::views::reverse(names)) {
      const Place place{joined(entry.path == "." ? "" : entry.path, name), joined(folder, name)};
      pending_.push_back({place, is_top ? folder : entry.top, entry.depth + 1});
    }
  }

  [[nodiscard]] FoundScript load(const Place& place, Role role) const {
    FoundScript script = read_script(place.located, options_.root);
    script.path = place.path;
    script.role = role;
    return script;
  }

  void take(FoundScript script) {
    File& file = files_[script.file];
    file.is_taken = true;
    file.names_no_shell = language_of(script.text) == Language::kUnnamed;
    if (script.reach == Reach::kNone && (file.names_no_shell || options_.starts_in_sh(script)))
      script.reach = Reach::kStarted;
    if (script.error.empty() && !file.folder && options_.follows(script)) {
      file.folder = {folder_of(script.path), folder_of(script.file)};
      file.dots = dot_commands_in(script.text);
      for (const auto& [name, values] : file.dots.given) {
        if (has(name, " ")) callers_[name].push_back(script.file);
      }
      followed_.push_back(script.file);
    }
    if (!options_.keeps_texts) std::string().swap(script.text);
    found.push_back(std::move(script));
  }

  // Guesses are taken only in the last round, when all that is sure has been found.
  void seek_libraries(const std::string& file, bool takes_guesses) {
    File& reader = files_[file];
    reader.reads.clear();
    for (const DotCommand& dot : reader.dots.commands) {
      steps_left_ = kMostSteps;
      for (const std::string& pattern : complete(dot.files, file, 0)) {
        for (const Match& match : matches_of(pattern, *reader.folder)) {
          if (!dot.admits(match.path) || match.located == file) continue;
          if (match.is_sure || takes_guesses) try_library(match, pattern);
          if (!match.is_sure) continue;
          reader.reads[match.located] |= !dot.is_unreached;
          reader.neighbours.insert(match.located);
          files_[match.located].neighbours.insert(file);
        }
      }
    }
  }

  void try_library(const Match& match, const std::string& pattern) {
    File& file = files_[match.located];
    if (file.is_taken || (options_.links == Links::kSkip && file.met_as.empty())) return;
    if (!file.patterns.insert(pattern).second) return;
    FoundScript library = load(match, match.is_sure ? Role::kLibrary : Role::kGuess);
    const bool is_meant = match.is_sure && (!has_wildcard(last_name(pattern)) || match.path.ends_with(".sh"));
    if (is_meant || looks_like_script(library, match.is_sure)) take(std::move(library));
  }

  Values complete(const Values& values, const std::string& file, int depth) {
    return completed(values, [&](const std::string& name) {
      Values all;
      const auto take_from = [&](const std::string& giver) {
        const auto& given = files_[giver].dots.given;
        if (all.size() < kMostValues && given.contains(name) && depth < kDeepestReference &&
            steps_left_-- > 0)
          all.merge(complete(given.at(name), giver, depth + 1));
      };
      if (has(name, " ")) {
        std::ranges::for_each(callers_[name], take_from);
      } else {
        take_from(file);
        if (all.empty() || all == Values{kUnknown}) std::ranges::for_each(files_[file].neighbours, take_from);
      }
      return all;
    });
  }

  // Adds the files below `start` that fit the names.
  void expand(const Match& start, std::span<const std::string_view> names,
              std::vector<Match>& matches) const {
    const std::uint32_t mode = tree_.info(start.located).mode;
    if (names.empty() && S_ISREG(mode)) matches.push_back(start);
    if (names.empty() || !S_ISDIR(mode)) return;
    const bool is_plain = !has_wildcard(names[0]);
    try {
      for (const std::string& name :
           is_plain ? std::vector{std::string(names[0])} : tree_.list(start.located)) {
        if (!is_plain && !fits(names[0], name)) continue;
        const std::string path = (fs::path(start.path) / name).lexically_normal();
        expand({{path, tree_.resolve(joined(start.located, name))}, start.is_sure}, names.subspan(1),
               matches);
      }
    } catch (const std::system_error&) {
      // The shell could not list it either.
    }
  }

  const std::vector<Match>& matches_of(const std::string& pattern, const Place& folder) {
    // `. "/lib/hooks/$name"` may read any hook, but `. "/etc/$name"` is not meant for all that lies there.
    static const Regex kAnyOfMany(R"((^|/)(\.\.?|s?bin|etc|init\.d|lib|libexec|share)/+\*\*+$)");
    const bool is_whole = options_.root != nullptr && pattern.starts_with('/') &&
                          !pattern.starts_with("/*") && !pattern.starts_with("//*");
    const auto [entry, is_first] = matches_.try_emplace(is_whole ? pattern : folder.path + '\0' + pattern);
    std::vector<Match>& matches = entry->second;
    if (!is_first) return matches;
    const bool is_vague = RE2::PartialMatch(pattern, kAnyOfMany);
    const auto add = [&](const Place& start, std::string_view names, bool is_sure) {
      expand({start, is_sure && !is_vague}, split(names, "/"), matches);
    };
    if (is_whole || (pattern.starts_with("./") && !is_vague && !pattern.starts_with("./**")))
      add(is_whole ? Place{"/", "/"} : folder, pattern, true);
    // Where the start of a path is unknown, or it is not known where the root is, its end has to do.
    const std::string tail = known_tail(pattern);
    if (is_whole || tail.empty() || !matches.empty()) return matches;
    const bool has_folder = tail.find('/') != std::string::npos;
    if (has_folder || !has_wildcard(tail)) {
      add(folder, tail, has_folder || !has_wildcard(pattern) || tail.ends_with(".sh"));
      if (options_.root != nullptr) add({"/", "/"}, tail, has_folder);
      if (!matches.empty()) return matches;
    }
    const std::vector<Place>& places = ending_in(tail);
    for (const Place& place : places) {
      // Outside an image, a whole folder is meant only if it lies in the same tree as the script.
      const std::string top = place.located.substr(0, start_of_tail(place.located, tail));
      const bool is_near = options_.root != nullptr || !has_wildcard(last_name(tail)) ||
                           joined(folder.located, "").starts_with(top);
      add(place, "", has_folder ? is_near : !has_wildcard(tail) && places.size() == 1);
    }
    return matches;
  }

  // Of the files that the walk has met.
  const std::vector<Place>& ending_in(const std::string& tail) {
    const auto [known, is_first] = by_tail_.try_emplace(tail);
    const std::string name(last_name(tail));
    auto [each, end] = has_wildcard(name) ? std::pair(met_.begin(), met_.end()) : met_.equal_range(name);
    for (; is_first && each != end; ++each) {
      const std::string& file = each->second.located;
      if (fits(tail, file.substr(start_of_tail(file, tail)))) known->second.push_back(each->second);
    }
    return known->second;
  }

  // What the scripts that pass the test read, directly or through others.
  std::set<std::string> read_by(const ScriptTest& test, bool only_in_simi = false) {
    std::vector<std::string> readers;
    for (const FoundScript& script : found) {
      if (test(script)) readers.push_back(script.file);
    }
    std::set<std::string> read;
    for (std::size_t next = 0; next < readers.size(); ++next) {
      for (const auto& [file, is_reached] : files_[readers[next]].reads) {
        if ((is_reached || !only_in_simi) && read.insert(file).second) readers.push_back(file);
      }
    }
    return read;
  }

  void mark_reach() {
    const std::set<std::string> have_readers = read_by([](const FoundScript&) { return true; });
    const std::set<std::string> read = read_by([&](const FoundScript& script) {
      return !have_readers.contains(script.file) || !files_[script.file].names_no_shell;
    });
    for (FoundScript& script : found) {
      script.is_read = read.contains(script.file);
      const bool is_library =
          script.is_read && files_[script.file].names_no_shell && script.role != Role::kNamed;
      if (is_library && script.reach == Reach::kStarted) script.reach = Reach::kNone;
    }
    const std::set<std::string> read_by_sh = read_by(
        [](const FoundScript& script) { return script.reach != Reach::kNone && script.role != Role::kGuess; },
        true);
    for (FoundScript& script : found)
      script.reach = read_by_sh.contains(script.file) ? Reach::kRead : script.reach;
  }

  const SearchOptions& options_;
  const FileTree& tree_ = tree_or_machine(options_.root);
  std::vector<Entry> pending_;             // The next one last.
  std::vector<Entry> links_;               // To files that the walk may yet meet.
  std::multimap<std::string, Place> met_;  // Scripts and other text, by the last name.
  std::map<std::string, File> files_;
  std::vector<std::string> followed_;
  std::map<std::string, std::vector<std::string>> callers_;  // The files that give each "FUNCTION POSITION".
  std::ptrdiff_t steps_left_ = 0;
  std::map<std::string, std::vector<Match>> matches_;
  std::map<std::string, std::vector<Place>> by_tail_;
};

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

std::vector<FoundScript> search(const std::vector<std::string>& paths, const SearchOptions& options) {
  return Search(paths, options).found;
}

}  // namespace simi::reader
