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

// dracut's /init reads these.
bool is_hook(std::string_view path) {
  static const Regex kPlaces(R"((?:/usr|/var)?/lib/dracut/hooks/.*\.sh)");
  return RE2::FullMatch(path, kPlaces);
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
  Search(const SearchOptions& options, const std::function<bool(const FoundScript&)>& take)
      : options_(options), tree_(tree_or_machine(options.root)), take_(take) {}

  void walk(const std::vector<std::string>& paths) {
    std::string top = options_.root != nullptr ? "/" : "";
    if (top.empty() && !options_.takes_named_files && fs::exists(fs::symlink_status("bin/sh")))
      top = fs::current_path();
    for (const std::string& path : paths) {
      const std::string shown = (fs::path(options_.root != nullptr ? "/" : "") / path).lexically_normal();
      pending_ = {{{shown == "./" ? "." : shown, tree_.locate(absolute(path, options_.root))}, top}};
      while (!pending_.empty()) {
        const Entry entry = std::move(pending_.back());
        pending_.pop_back();
        visit(entry);
      }
    }
    for (const Place& link : links_) {
      if (const std::string file = tree_.resolve(link.located); !taken_.contains(file))
        visit_file({link, top}, file);
    }
  }

  Reads find_libraries() {
    for (int round = 1; round <= kRounds; ++round) {
      // The list grows with each library that is taken.
      for (std::size_t next = 0; next < followed_.size(); ++next)
        seek_libraries(std::string(followed_[next]), round == kRounds);
      std::ranges::sort(followed_);
    }
    for (const auto& [file, path] : texts_) {
      if (!taken_.contains(file)) options_.pass_over(kOtherText, path);
    }
    return std::move(reads_);
  }

 private:
  struct Place {
    std::string path;     // As it is shown.
    std::string located;  // In the tree.
  };
  struct Entry : Place {
    std::string top;  // The root of the system that it lies in, if that is known.
    int depth = 0;    // Below the path that was named.
  };
  struct Reader {
    Place folder;
    DotCommands dots;
    std::set<std::string> neighbours;  // The files that it reads or is read by, whose variables it shares.
  };
  struct Match : Place {
    bool is_sure;
  };

  void visit(const Entry& entry) {
    const bool is_named = entry.depth == 0 && options_.takes_named_files;
    const FileInfo own = tree_.info(entry.located);
    const std::string file = S_ISLNK(own.mode) ? tree_.resolve(entry.located) : entry.located;
    const std::uint32_t mode = S_ISLNK(own.mode) ? tree_.info(file).mode : own.mode;
    if (is_named ? S_ISDIR(mode) : S_ISDIR(own.mode) && entry.depth > 0) return enter(entry, file);
    if (!is_named && (!S_ISREG(mode) || (S_ISLNK(own.mode) && !follows_link(entry, own.target))))
      return options_.pass_over(S_ISLNK(own.mode) ? "links that are not followed" : "special", entry.path);
    if (options_.links != Links::kEach && taken_.contains(file)) return;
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
    texts_.emplace(file, entry.path);
    if (!role) return;
    FoundScript script = load({entry.path, file}, *role);
    script.is_read_by_sh = is_hook(inside) || inside == "/etc/profile";
    take(script);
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

  void take(const FoundScript& script) {
    taken_.insert(script.file);
    if (!take_(script) || !script.error.empty() || !readers_[script.file].folder.located.empty()) return;
    Reader& reader = readers_[script.file];
    reader.folder = {folder_of(script.path), folder_of(script.file)};
    reader.dots = dot_commands_in(script.text);
    for (const auto& [name, values] : reader.dots.given) {
      if (name.find(' ') != std::string::npos) callers_[name].push_back(script.file);
    }
    followed_.push_back(script.file);
  }

  // Guesses are taken only in the last round, when all that is sure has been found.
  void seek_libraries(const std::string& file, bool takes_guesses) {
    Reader& reader = readers_[file];
    std::vector<std::pair<Match, bool>> due;  // Each with whether a wildcard found it.
    reads_.erase(file);
    for (const DotCommand& dot : reader.dots.commands) {
      steps_left_ = kMostSteps;
      for (const std::string& pattern : complete(dot.files, file, 0)) {
        for (const Match& match : matches_of(pattern, reader.folder)) {
          const std::string& library = match.located;
          if (!dot.admits(match.path) || library == file) continue;
          if (match.is_sure) {
            reads_[file][library] |= !dot.is_unreached;
            reader.neighbours.insert(library);
            readers_[library].neighbours.insert(file);
          }
          if ((match.is_sure || takes_guesses) && !taken_.contains(library) &&
              (options_.links != Links::kSkip || texts_.contains(library)) &&
              tried_.emplace(library, pattern).second)
            due.emplace_back(match, has_wildcard(last_name(pattern)));
        }
      }
    }
    for (const auto& [match, by_wildcard] : due) {
      if (taken_.contains(match.located)) continue;
      const FoundScript library = load(match, match.is_sure ? Role::kLibrary : Role::kGuess);
      const bool is_meant = match.is_sure && (!by_wildcard || match.path.ends_with(".sh"));
      if (is_meant || looks_like_script(library, match.is_sure)) take(library);
    }
  }

  Values complete(const Values& values, const std::string& file, int depth) {
    return completed(values, [&](const std::string& name) {
      Values all;
      const auto take_from = [&](const std::string& giver) {
        const auto& given = readers_[giver].dots.given;
        if (all.size() < kMostValues && given.contains(name) && depth < kDeepestReference &&
            steps_left_-- > 0)
          all.merge(complete(given.at(name), giver, depth + 1));
      };
      if (name.find(' ') != std::string::npos) {
        std::ranges::for_each(callers_[name], take_from);
      } else {
        take_from(file);
        if (all.empty() || all == Values{kUnknown})
          std::ranges::for_each(readers_[file].neighbours, take_from);
      }
      return all;
    });
  }

  [[nodiscard]] std::vector<Place> expand(const Place& start, std::string_view pattern) const {
    std::vector<Place> places{start};
    const std::vector<std::string_view> names = split(pattern, "/");
    for (const std::string_view& name : names) {
      const bool is_last = &name == &names.back();
      std::vector<Place> deeper;
      const auto add = [&](const Place& folder, const std::string& each) {
        std::string located = joined(folder.located, each);
        std::uint32_t mode = tree_.info(located).mode;
        if (S_ISLNK(mode) || each == "." || each == "..")
          mode = tree_.info(located = tree_.resolve(located)).mode;
        if (is_last ? S_ISREG(mode) : S_ISDIR(mode))
          deeper.push_back(
              {std::filesystem::path(joined(folder.path, each)).lexically_normal(), std::move(located)});
      };
      for (const Place& place : places) {
        if (!has_wildcard(name)) {
          add(place, std::string(name));
          continue;
        }
        try {
          for (const std::string& each : tree_.list(place.located)) {
            if (fits(name, each)) add(place, each);
          }
        } catch (const std::system_error&) {
          // The shell could not list it either.
        }
      }
      places = std::move(deeper);
    }
    return names.empty() ? std::vector<Place>() : places;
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
    const auto add = [&](const std::vector<Place>& places, bool is_sure) {
      for (const Place& place : places) matches.push_back({place, is_sure && !is_vague});
    };
    if (is_whole || (pattern.starts_with("./") && !is_vague && !pattern.starts_with("./**")))
      add(expand(is_whole ? Place{"/", "/"} : folder, pattern), true);
    // Where the start of a path is unknown, or it is not known where the root is, its end has to do.
    const std::string tail = known_tail(pattern);
    if (is_whole || tail.empty() || !matches.empty()) return matches;
    const bool has_folder = tail.find('/') != std::string::npos;
    if (has_folder || !has_wildcard(tail)) {
      add(expand(folder, tail), has_folder || !has_wildcard(pattern) || tail.ends_with(".sh"));
      if (options_.root != nullptr) add(expand({"/", "/"}, tail), has_folder);
      if (!matches.empty()) return matches;
    }
    const std::vector<Place>& places = ending_in(tail);
    for (const Place& place : places) {
      // Outside an image, a whole folder is meant only if it lies in the same tree as the script.
      const std::string top = place.located.substr(0, start_of_tail(place.located, tail));
      const bool is_near = options_.root != nullptr || !has_wildcard(last_name(tail)) ||
                           joined(folder.located, "").starts_with(top);
      add({place}, has_folder ? is_near : !has_wildcard(tail) && places.size() == 1);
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

  const SearchOptions& options_;
  const FileTree& tree_;
  const std::function<bool(const FoundScript&)>& take_;
  std::vector<Entry> pending_;                // The next one last.
  std::vector<Place> links_;                  // To files that the walk may yet meet.
  std::multimap<std::string, Place> met_;     // Scripts and other text, by the last name.
  std::set<std::string> taken_;               // By file, as are the next four.
  std::map<std::string, std::string> texts_;  // The paths of the texts that the walk has met.
  std::map<std::string, Reader> readers_;
  std::vector<std::string> followed_;
  Reads reads_;
  std::map<std::string, std::vector<std::string>> callers_;  // The files that give each "FUNCTION POSITION".
  std::ptrdiff_t steps_left_ = 0;
  std::map<std::string, std::vector<Match>> matches_;
  std::map<std::string, std::vector<Place>> by_tail_;
  std::set<std::pair<std::string, std::string>> tried_;  // Each file with the pattern that it fitted.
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

Reads search(const std::vector<std::string>& paths, const SearchOptions& options,
             const std::function<bool(const FoundScript&)>& take) {
  Search search(options, take);
  search.walk(paths);
  return search.find_libraries();
}

Collection::Collection(const std::vector<std::string>& paths, const SearchOptions& options,
                       const std::function<bool(const std::string& path)>& is_excluded) {
  std::map<std::string, std::size_t> indexes;
  Reads reads = search(paths, options, [&](const FoundScript& script) {
    if (is_excluded && is_excluded(script.path)) return false;
    indexes.emplace(script.file, scripts.size());
    scripts.push_back({script});
    return true;
  });
  std::set<std::size_t> has_reader;
  for (Entry& script : scripts) {
    for (const auto& [file, is_reached] : reads[script.file]) {
      if (!indexes.contains(file)) continue;
      script.reads.emplace_back(indexes[file], is_reached);
      has_reader.insert(indexes[file]);
    }
  }
  std::vector<std::size_t> pending;
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    if (!has_reader.contains(index) || language_of(scripts[index].text) != Language::kUnnamed)
      pending.push_back(index);
  }
  for (std::size_t next = 0; next < pending.size(); ++next) {
    for (const auto& [index, is_reached] : scripts[pending[next]].reads) {
      if (!std::exchange(scripts[index].is_read, true)) pending.push_back(index);
    }
  }
}

std::vector<Collection::Reach> Collection::reach(
    const std::function<bool(const FoundScript&)>& starts_in_sh) const {
  std::vector<Reach> reached(scripts.size());
  std::vector<std::size_t> pending;
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    const Entry& script = scripts[index];
    const bool is_unnamed = language_of(script.text) == Language::kUnnamed;
    const bool starts = is_unnamed ? !script.is_read || script.role == Role::kNamed : starts_in_sh(script);
    reached[index] = script.is_read_by_sh ? Reach::kRead : starts ? Reach::kStarted : Reach::kNone;
    if (reached[index] != Reach::kNone && script.role != Role::kGuess) pending.push_back(index);
  }
  for (std::size_t next = 0; next < pending.size(); ++next) {
    for (const auto& [index, is_reached] : scripts[pending[next]].reads) {
      if (is_reached && std::exchange(reached[index], Reach::kRead) != Reach::kRead) pending.push_back(index);
    }
  }
  return reached;
}

}  // namespace simi::reader
