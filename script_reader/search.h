// Finds the shell scripts below some paths, and the files that they read with the dot command. Every tool
// takes its scripts from here.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "script_reader/dot_commands.h"
#include "script_reader/file_tree.h"

namespace simi::reader {

// The files that are not taken, by reason.
struct PassedOver {
  struct Tally {
    std::size_t count = 0;
    std::string example;
  };
  std::map<std::string, Tally> by_reason;

  void add(const std::string& reason, const std::string& path);
  // One printable line; empty if nothing was passed over.
  [[nodiscard]] std::string describe() const;
};

// Two of the reasons.
inline constexpr const char* kUnreadable = "unreadable";
inline constexpr const char* kOtherText = "without #! and read by no script";

enum class Links : std::uint8_t {
  kSkip,  // Only what the walk meets is taken, also as a library.
  kOnce,  // A file is taken once, by its own name if the walk meets that.
  kEach,  // Each link to a script is one too.
};

struct SearchOptions {
  const FileTree* root = nullptr;  // If set, paths are those of this image. Otherwise they are the machine's.
  Links links = Links::kOnce;
  bool takes_named_files = true;  // Otherwise they are judged like those in a folder.
  std::function<bool(std::string_view head)> is_also_script;
  std::string marker_to_skip;  // A folder inside that holds a file of this name is left out, as .git is.
  std::function<void(const std::string& reason, const std::string& path)> pass_over;
};

enum class Role : std::uint8_t {
  kNamed,
  kProgram,  // By its first line or its name.
  kLibrary,  // By its place, or because a script reads it.
  kGuess,    // Its name is like that of a file which a script reads, and its text is like a script.
  kFolder,   // No script, but a folder that cannot be listed.
};

struct FoundScript {
  std::string path;  // As it is shown.
  std::string file;  // Absolute and without links.
  Role role = Role::kNamed;
  bool is_read_by_sh =
      false;  // It lies where sh reads files whatever their first line, as dracut's hooks do.
  std::string text;
  std::string error;  // Why there is no text.
  bool is_binary = false;
};

// The text of one file, or why it cannot be a script.
FoundScript read_script(const std::string& path, const FileTree* root = nullptr);

// Throws if a path is neither a regular file nor a folder.
void require_paths(const std::vector<std::string>& paths, const FileTree* root);

// Gives one script at a time, in a fixed order, with the libraries last.
class Search {
 public:
  Search(const std::vector<std::string>& paths, SearchOptions options);

  std::optional<FoundScript> next();
  // Has the files that this script reads sought too.
  void follow(const FoundScript& script);

  // The files that a file surely reads, each with whether simi would get there. Complete after the last
  // script.
  [[nodiscard]] const std::map<std::string, bool>& reads_of(const std::string& file) {
    return readers_[file].reads;
  }

 private:
  struct Place {
    std::string path;     // As it is shown.
    std::string located;  // In the tree.
  };
  struct Folder {
    Place place;
    std::vector<std::string> names;  // Those still to come, the next one last.
    std::string top;                 // The root of the system that it lies in, if it is known.
  };
  struct Reader {
    Place folder;
    DotCommands dots;
    std::map<std::string, bool> reads;
    std::set<std::string> neighbours;  // The files that it reads or is read by, whose variables it shares.
  };
  struct Match {
    Place place;
    bool is_sure;
  };

  [[nodiscard]] const FileTree& tree() const;
  std::optional<FoundScript> visit(const Place& place, bool is_named);
  std::optional<FoundScript> visit_file(const Place& place, const std::string& file);
  std::optional<FoundScript> enter(const Place& place, bool is_named);
  [[nodiscard]] bool points_into_image(const std::string& target) const;
  FoundScript take(const std::string& path, const std::string& file, Role role);
  void pass_over(const std::string& reason, const std::string& path) const;

  std::optional<FoundScript> next_library();
  void seek_libraries(const std::string& file);
  Values complete(const Values& values, const std::string& file, int depth);
  const std::vector<Match>& matches_of(const std::string& pattern, const Place& folder);
  [[nodiscard]] std::vector<Place> expand(const Place& start, std::string_view pattern) const;

  SearchOptions options_;
  std::vector<Folder> open_;
  std::deque<Place> links_;      // To files that the walk may yet meet.
  std::set<std::string> taken_;  // By file, as are the next three.
  std::map<std::string, std::string>
      other_text_;  // The paths of files that are scripts only if one reads them.
  std::map<std::string, Reader> readers_;
  std::multimap<std::string, Place> met_;                    // Scripts and other text, by the last name.
  std::map<std::string, std::vector<std::string>> callers_;  // The files that give each "FUNCTION POSITION".
  std::deque<std::string> unsought_;                         // Readers.
  int rounds_ = 0;
  std::ptrdiff_t steps_left_ = 0;
  std::map<std::string, std::vector<Match>> matches_;
  std::map<std::string, std::vector<Place>> by_tail_;
  std::set<std::pair<std::string, std::string>> tried_;  // Each file with the pattern that it fitted.
  std::deque<std::pair<Match, bool>> libraries_;         // Each with whether a wildcard found it.
};

// All that a search finds, with who reads whom.
struct Collection {
  struct Entry : FoundScript {
    std::vector<std::pair<std::size_t, bool>> reads;  // Indexes, each with whether simi would get there.
    bool is_read = false;  // By a script that can start on its own, directly or through others.
  };
  std::vector<Entry> scripts;

  // A script for which `is_excluded` holds is left out, and what it reads is not sought.
  Collection(const std::vector<std::string>& paths, const SearchOptions& options,
             const std::function<bool(const std::string& path)>& is_excluded = {});

  enum class Reach : std::uint8_t { kNone, kStarted, kRead };
  // Which scripts run in sh: those that `starts_in_sh`, those that they read, whatever their first line, and
  // those without a first line that no script is known to read.
  [[nodiscard]] std::vector<Reach> reach(const std::function<bool(const FoundScript&)>& starts_in_sh) const;
};

}  // namespace simi::reader
