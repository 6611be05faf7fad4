// From the dot commands of the scripts that were found to the files that they read.
#include <fnmatch.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "script_reader/first_line.h"
#include "script_reader/foreign_syntax.h"
#include "script_reader/search.h"
#include "script_reader/text.h"

namespace simi::reader {
namespace {

// A file that is read may give a variable its value, which leads to a further file.
constexpr int kRounds = 3;
// For completing the word of one dot command.
constexpr int kDeepestReference = 6;
constexpr std::ptrdiff_t kMostSteps = 64;

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?[") != std::string_view::npos; }

bool fits(std::string_view pattern, const std::string& name) {
  return fnmatch(std::string(pattern).c_str(), name.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

// What a path must end with: the pattern without the unknown folders and the dots that it begins with.
std::string known_tail(std::string pattern) {
  static const RE2 kSlashes("//+");
  static const RE2 kUnknownStart(R"(^(?:[*.]*/)*(?:\*+$)?)", RE2::Latin1);
  RE2::GlobalReplace(&pattern, kSlashes, "/");
  RE2::Replace(&pattern, kUnknownStart, "");
  return pattern;
}

bool ends_like(const std::string& path, const std::string& tail) {
  std::size_t start = path.size() + 1;
  for (auto names = std::ranges::count(tail, '/') + 1; names > 0; --names) {
    if (start < 2) return false;
    start = path.rfind('/', start - 2) + 1;
  }
  return fits(tail, path.substr(start));
}

// A wildcard may fit any kind of file. One that is sure to be read may be written for another shell.
bool looks_like_script(const FoundScript& script, bool is_sure) {
  if (!script.error.empty() || language_of(script.text) == Language::kOther) return false;
  if (language_of(script.text) != Language::kUnnamed) return true;
  std::size_t parsed_again = is_sure ? 0 : kMostBytesParsedAgain;
  return !TolerantParse(script.text, parsed_again).script->error();
}

}  // namespace

void Search::follow(const FoundScript& script) {
  Reader& reader = readers_[script.file];
  if (!script.error.empty() || !reader.folder.located.empty()) return;
  reader.folder = {folder_of(script.path), folder_of(script.file)};
  reader.dots = dot_commands_in(script.text);
  for (const auto& [name, values] : reader.dots.given) {
    if (name.find(' ') != std::string::npos) callers_[name].push_back(script.file);
  }
  unsought_.push_back(script.file);
}

std::optional<FoundScript> Search::next_library() {
  while (!libraries_.empty() || !unsought_.empty() || ++rounds_ < kRounds) {
    if (libraries_.empty() && unsought_.empty()) {
      for (const auto& [file, reader] : readers_) unsought_.push_back(file);
    } else if (libraries_.empty()) {
      seek_libraries(unsought_.front());
      unsought_.pop_front();
    } else {
      const auto [match, by_wildcard] = std::move(libraries_.front());
      libraries_.pop_front();
      if (taken_.contains(match.place.located)) continue;
      FoundScript library =
          take(match.place.path, match.place.located, match.is_sure ? Role::kLibrary : Role::kGuess);
      const bool is_named_script = library.path.ends_with(".sh") && match.is_sure;
      if ((match.is_sure && !by_wildcard) || is_named_script || looks_like_script(library, match.is_sure))
        return library;
      taken_.erase(library.file);
    }
  }
  for (const auto& [file, path] : std::exchange(other_text_, {})) {
    if (!taken_.contains(file)) pass_over(kOtherText, path);
  }
  return std::nullopt;
}

void Search::seek_libraries(const std::string& file) {
  Reader& reader = readers_[file];
  reader.reads.clear();
  for (const DotCommand& dot : reader.dots.commands) {
    steps_left_ = kMostSteps;
    for (const std::string& pattern : complete(dot.files, file, 0)) {
      for (const Match& match : matches_of(pattern, reader.folder)) {
        const std::string& library = match.place.located;
        if (!dot.admits(match.place.path) || library == file) continue;
        if (match.is_sure) {
          reader.reads[library] |= !dot.is_unreached;
          reader.neighbours.insert(library);
          readers_[library].neighbours.insert(file);
        }
        // A guess waits until all that is sure has been found.
        const bool is_due = (match.is_sure || rounds_ >= kRounds - 1) &&
                            (options_.links != Links::kSkip || other_text_.contains(library));
        if (is_due && !taken_.contains(library) && tried_.emplace(library, pattern).second)
          libraries_.emplace_back(match, has_wildcard(last_name(pattern)));
      }
    }
  }
}

Values Search::complete(const Values& values, const std::string& file, int depth) {
  return completed(values, [&](const std::string& name) {
    Values all;
    const auto take_from = [&](const std::string& giver) {
      const auto& given = readers_[giver].dots.given;
      if (all.size() < kMostValues && given.contains(name) && depth < kDeepestReference && steps_left_-- > 0)
        all.merge(complete(given.at(name), giver, depth + 1));
    };
    if (name.find(' ') != std::string::npos) {
      std::ranges::for_each(callers_[name], take_from);
    } else {
      take_from(file);
      if (all.empty() || all == Values{kUnknown}) std::ranges::for_each(readers_[file].neighbours, take_from);
    }
    return all;
  });
}

std::vector<Search::Place> Search::expand(const Place& start, std::string_view pattern) const {
  std::vector<Place> places{start};
  const std::vector<std::string_view> names = split(pattern, "/");
  for (const std::string_view& name : names) {
    const bool is_last = &name == &names.back();
    std::vector<Place> deeper;
    const auto add = [&](const Place& folder, const std::string& each) {
      std::string located = joined(folder.located, each);
      std::uint32_t mode = tree().info(located).mode;
      if (S_ISLNK(mode) || each == "." || each == "..")
        mode = tree().info(located = tree().resolve(located)).mode;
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
        for (const std::string& each : tree().list(place.located)) {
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

// Where the start of a path is unknown, or it is not known where the root is, its end has to do.
const std::vector<Search::Match>& Search::matches_of(const std::string& pattern, const Place& folder) {
  const std::string tail = known_tail(pattern);
  const bool is_whole = options_.root != nullptr && pattern.starts_with('/') && !pattern.starts_with("/*") &&
                        !pattern.starts_with("//*");
  const auto [entry, is_new] = matches_.try_emplace(is_whole ? pattern : folder.path + '\0' + pattern);
  std::vector<Match>& matches = entry->second;
  if (!is_new) return matches;
  // `. "/lib/hooks/$name"` may read any hook, but `. "/etc/$name"` is not meant for all that lies there.
  static const RE2 kAnyOfMany(R"((?:^|/)(?:\.\.?|s?bin|etc|init\.d|lib|libexec|share)/+\*\*+$)", RE2::Latin1);
  const bool is_vague = RE2::PartialMatch(pattern, kAnyOfMany);
  const auto add = [&](const std::vector<Place>& places, bool is_sure) {
    for (const Place& place : places) matches.push_back({place, is_sure && !is_vague});
  };
  if (is_whole || (pattern.starts_with("./") && !is_vague && !pattern.starts_with("./**")))
    add(expand(is_whole ? Place{"/", "/"} : folder, pattern), true);
  if (is_whole || tail.empty() || !matches.empty()) return matches;
  const bool has_folder = tail.find('/') != std::string::npos;
  if (has_folder || !has_wildcard(tail)) {
    add(expand(folder, tail), has_folder || !has_wildcard(pattern) || tail.ends_with(".sh"));
    if (options_.root != nullptr) add(expand({"/", "/"}, tail), has_folder);
    if (!matches.empty()) return matches;
  }
  const auto [known, is_unknown] = by_tail_.try_emplace(tail);
  const std::string name(last_name(tail));
  const auto [first, last] =
      has_wildcard(name) ? std::pair(met_.begin(), met_.end()) : met_.equal_range(name);
  for (auto each = first; is_unknown && each != last; ++each) {
    if (ends_like(each->second.located, tail)) known->second.push_back(each->second);
  }
  for (const Place& place : known->second) {
    // Outside an image, a whole folder is meant only if it lies in the same tree as the script.
    std::string top = place.located;
    for (auto names = std::ranges::count(tail, '/') + 1; names > 0; --names) top = folder_of(top);
    const bool is_near = options_.root != nullptr || !has_wildcard(name) ||
                         joined(folder.located, "").starts_with(joined(top, ""));
    add({place}, has_folder ? is_near : !has_wildcard(tail) && known->second.size() == 1);
  }
  return matches;
}

Collection::Collection(const std::vector<std::string>& paths, const SearchOptions& options,
                       const std::function<bool(const std::string& path)>& is_excluded) {
  Search search(paths, options);
  std::map<std::string, std::size_t> indexes;
  while (std::optional<FoundScript> script = search.next()) {
    if (is_excluded && is_excluded(script->path)) continue;
    search.follow(*script);
    indexes.emplace(script->file, scripts.size());
    scripts.push_back({std::move(*script)});
  }
  std::set<std::size_t> has_reader;
  for (Entry& script : scripts) {
    for (const auto& [file, is_reached] : search.reads_of(script.file)) {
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
