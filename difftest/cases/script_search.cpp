#include "difftest/cases/script_search.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "difftest/cases/brush.h"
#include "difftest/cases/first_line.h"
#include "difftest/cases/libraries.h"
#include "difftest/cases/line_ends.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "shell/syntax/script.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSniffedSize = 4096;
constexpr const char* kOtherText = "without #! and read by no script";

// A file that cannot be read counts only by its name: an image is full of private files that are not scripts.
std::optional<std::string> head_of(const fs::path& file) {
  try {
    return read_head(file, kSniffedSize);
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?[") != std::string_view::npos; }

// What a path must end with: the pattern without the unknown folders and the dots that it begins with.
std::string known_tail(std::string pattern) {
  static const Pattern kUnknownStart(R"(\A(?:[*.]*/)*(?:\*+\z)?)");
  kUnknownStart.replace_in(pattern);
  return pattern;
}

bool ends_like(const std::string& path, const std::string& tail) {
  std::size_t start = path.size() + 1;
  for (auto names = std::ranges::count(tail, '/') + 1; names > 0; --names) {
    if (start < 2) return false;
    start = path.rfind('/', start - 2) + 1;
  }
  return fnmatch(tail.c_str(), path.c_str() + start, FNM_PATHNAME | FNM_PERIOD) == 0;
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

ScriptSearch::ScriptSearch(const std::vector<fs::path>& paths, const SearchOptions& options)
    : options_(options), open_{{{}, {paths.rbegin(), paths.rend()}}} {
  for (std::string& path : open_[0].names) {
    if (options.root != nullptr) path = ("/" / fs::path(path)).lexically_normal();
    std::error_code error;
    const fs::file_status status = fs::status(on_machine(path), error);
    const std::string name = options.root != nullptr ? path + " in the image" : path;
    if (error) throw std::runtime_error(name + ": " + error.message());
    if (!fs::is_directory(status) && !fs::is_regular_file(status))
      throw std::runtime_error(name + ": neither a regular file nor a folder");
    if (fs::is_regular_file(status)) taken_.insert(fs::weakly_canonical(on_machine(path)));
  }
}

std::optional<Case> ScriptSearch::operator()() {
  while (suite_.empty() && !open_.empty()) {
    Folder& folder = open_.back();
    if (folder.names.empty()) {
      open_.pop_back();
      continue;
    }
    const fs::path entry = folder.path / folder.names.back();
    folder.names.pop_back();
    if (std::optional<Case> test = open_.size() == 1 ? visit_named(entry) : visit_found(entry)) return test;
  }
  if (suite_.empty()) return next_library();
  Case test = std::move(suite_.front());
  suite_.pop_front();
  return test;
}

std::optional<Case> ScriptSearch::visit_named(const fs::path& path) {
  if (fs::is_directory(on_machine(path))) return enter(path);
  if (options_.root == nullptr && is_brush_suite(path)) {
    BrushSuite suite = read_brush_suite(path.lexically_normal());
    if (options_.warn) std::ranges::for_each(suite.warnings, options_.warn);
    for (Case& test : suite.cases) {
      test.parse_only = options_.parse_only;
      test.ignores = test.parse_only ? Ignored() : test.ignores;
      suite_.push_back(std::move(test));
    }
    return std::nullopt;
  }
  Case test = load(path, options_.parse_only);
  if (is_objected_to(test)) return std::nullopt;
  // One that is executed reads its libraries itself.
  if (options_.parse_only) note_libraries(test);
  return test;
}

std::optional<Case> ScriptSearch::visit_found(const fs::path& path) {
  std::error_code error;
  const fs::path own = on_machine(path.parent_path()) / path.filename();
  const fs::file_status status = fs::symlink_status(own, error);
  if (fs::is_directory(status)) return enter(path);
  const fs::path file = on_machine(path);
  if (!fs::is_regular_file(file, error) || points_into_image(path)) {
    pass_over(fs::is_symlink(status) ? "links that are not followed" : "special", path);
    return std::nullopt;
  }
  const std::optional<std::string> head = head_of(file);
  if (path.extension() == ".sh" || (head && (names_a_shell(*head) || has_case_marker(*head)))) {
    Case test = load(path, options_.parse_only);
    taken_.insert(fs::weakly_canonical(file));
    if (is_objected_to(test)) return std::nullopt;
    note_libraries(test);
    return test;
  }
  if (!head || head->find('\0') != std::string::npos) {
    pass_over(head ? "binary" : "unreadable", path);
  } else if (head->starts_with("#!")) {
    pass_over("for another interpreter", path);
  } else if (options_.root == nullptr && is_brush_suite(path)) {
    pass_over("in YAML, which only --suites reads", path);
  } else {
    other_text_.insert(path.lexically_normal());
  }
  return std::nullopt;
}

std::optional<Case> ScriptSearch::enter(const fs::path& path) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(on_machine(path), error))
    names.push_back(entry.filename());
  if (error) return Case{.name = path, .origin = path, .error = "cannot list the folder: " + error.message()};
  const bool is_left_out = std::ranges::count(names, ".not-cases") > 0 || path.filename() == ".git";
  if (is_left_out && open_.size() > 1) {
    pass_over("folders of git or with .not-cases", path);
    return std::nullopt;
  }
  std::ranges::sort(names, std::greater());
  open_.push_back({path, std::move(names)});
  return std::nullopt;
}

std::optional<Case> ScriptSearch::next_library() {
  while (!libraries_.empty() || !wanted_.empty()) {
    if (libraries_.empty()) {
      const auto [pattern, folder] = wanted_.extract(wanted_.begin()).value();
      look_up(pattern, folder);
      continue;
    }
    const auto [path, is_guess] = std::move(libraries_.front());
    libraries_.pop_front();
    const std::string identity = fs::weakly_canonical(on_machine(path));
    if (taken_.contains(identity)) continue;
    Case library = load(path, /*parse_only=*/true);
    // A wildcard may fit any kind of file.
    if (is_guess && (!library.error.empty() || Script(library.script).error())) continue;
    taken_.insert(identity);
    if (is_objected_to(library)) continue;
    note_libraries(library);
    return library;
  }
  for (const std::string& path : std::exchange(other_text_, {})) {
    if (!taken_.contains(fs::weakly_canonical(on_machine(path)))) pass_over(kOtherText, path);
  }
  return std::nullopt;
}

Case ScriptSearch::load(const fs::path& path, bool parse_only) const {
  Case test = options_.root != nullptr
                  ? load_image_case(path.lexically_normal(), on_machine(path), parse_only)
                  : load_case(path.lexically_normal(), parse_only);
  if (options_.warn && test.script.find(kCrlf) != std::string::npos)
    options_.warn(test.origin + ": it has CRLF line ends, and a shell takes the CR for part of the line");
  return test;
}

bool ScriptSearch::is_objected_to(const Case& script) const {
  const std::string reason = options_.objection ? options_.objection(script) : "";
  if (!reason.empty()) pass_over(reason, script.origin);
  return !reason.empty();
}

// A case with directives gets its libraries from them.
void ScriptSearch::note_libraries(const Case& script) {
  if (!script.in_image && has_case_marker(script.script)) return;
  for (const std::string& pattern : library_patterns(script.script))
    wanted_.emplace(pattern, fs::path(script.origin).parent_path());
}

// Outside an image it is not known where the root is, so the end of a path has to do.
void ScriptSearch::look_up(const std::string& pattern, const fs::path& folder) {
  const std::string tail = known_tail(pattern);
  if (tail.empty()) return;
  std::vector<fs::path> places{folder / tail};
  if (options_.root != nullptr) places.push_back("/" + tail);
  for (const fs::path& place : places) {
    std::error_code error;
    if (!has_wildcard(tail)) {
      if (!fs::is_regular_file(on_machine(place), error)) continue;
      // What only happens to have the name of a file that is made at run time may be anything.
      libraries_.emplace_back(place, tail.find('/') == std::string::npos && has_wildcard(pattern));
    } else if (!has_wildcard(place.parent_path().native()) && tail.find('/') != std::string::npos) {
      const fs::directory_iterator listing(on_machine(place.parent_path()), error);
      for (const fs::path& entry : std::set<fs::path>(fs::begin(listing), fs::end(listing))) {
        const fs::path path = place.parent_path() / entry.filename();
        if (ends_like(path, tail) && fs::is_regular_file(on_machine(path), error))
          libraries_.emplace_back(path, true);
      }
    }
  }
  if (!matched_.insert(tail).second) return;
  for (const std::string& path : other_text_) {
    if (ends_like(path, tail)) libraries_.emplace_back(path, has_wildcard(tail));
  }
}

void ScriptSearch::pass_over(const std::string& reason, const fs::path& path) const {
  if (options_.passed_over != nullptr) options_.passed_over->add(reason, path.lexically_normal());
}

// In an unpacked image, a link to /usr/bin/x means the image's own file, which the walk meets in its place.
bool ScriptSearch::points_into_image(const fs::path& entry) const {
  if (options_.root != nullptr) return false;
  std::error_code error;
  const fs::path target = fs::read_symlink(entry, error);
  if (!target.is_absolute() || !target.has_relative_path()) return false;
  const fs::path top = *target.relative_path().begin();
  return std::any_of(open_.begin() + 1, open_.end(),
                     [&](const Folder& folder) { return fs::is_directory(folder.path / top, error); });
}

fs::path ScriptSearch::on_machine(const fs::path& path) const {
  return options_.root != nullptr ? options_.root->on_machine(path) : path;
}

}  // namespace simi::difftest
