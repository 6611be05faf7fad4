// Finds the shell scripts below some paths, and the files that they read with the dot command. Every tool
// takes its scripts from here.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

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
  std::function<bool(std::string_view head)> is_also_script = [](auto) { return false; };
  std::string marker_to_skip;  // A folder inside that holds a file of this name is left out, as .git is.
  std::function<void(const std::string& reason, const std::string& path)> pass_over = [](auto&&...) {};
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
  std::string error;  // Why there is no text.
  std::string text;
  bool is_read_by_sh = false;  // It lies where sh reads files whatever their first line.
  bool is_binary = false;
};

// The text of one file, or why it cannot be a script.
FoundScript read_script(const std::string& path, const FileTree* root = nullptr);

// Throws if a path is neither a regular file nor a folder.
void require_paths(const std::vector<std::string>& paths, const FileTree* root);

// For each file, those that it surely reads, each with whether simi would get there.
using Reads = std::map<std::string, std::map<std::string, bool>>;

// Hands each script to `take`, in a fixed order, with the libraries last. `take` says whether the files that
// this script reads are to be sought too.
Reads search(const std::vector<std::string>& paths, const SearchOptions& options,
             const std::function<bool(const FoundScript&)>& take);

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
