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

enum class Role : std::uint8_t {
  kNamed,
  kProgram,  // By its first line or its name.
  kLibrary,  // By its place, or because a script reads it.
  kGuess,    // Its name is like that of a file which a script reads, and its text is like a script.
  kFolder,   // No script, but a folder that cannot be listed.
};

// How sh gets to a script. A file that it reads runs in sh, whatever its first line. One without a first line
// counts as started unless a script is known to read it.
enum class Reach : std::uint8_t { kNone, kStarted, kRead };

struct FoundScript {
  std::string path;  // As it is shown.
  std::string file;  // Absolute and without links.
  Role role = Role::kNamed;
  std::string error;  // Why there is no text.
  std::string text;
  bool is_binary = false;
  bool is_read = false;  // By a script of any shell that can start on its own, directly or through others.
  Reach reach = Reach::kNone;
};

enum class Links : std::uint8_t {
  kSkip,  // Only what the walk meets is taken, also as a library.
  kOnce,  // A file is taken once, by its own name if the walk meets that.
  kEach,  // Each link to a script is one too.
};

using ScriptTest = std::function<bool(const FoundScript&)>;

struct SearchOptions {
  const FileTree* root = nullptr;  // If set, paths are those of this image. Otherwise they are the machine's.
  Links links = Links::kOnce;
  bool takes_named_files = true;  // Otherwise they are judged like those in a folder.
  bool keeps_texts = true;
  std::function<bool(std::string_view head)> is_also_script = [](auto) { return false; };
  std::string marker_to_skip;  // A folder inside that holds a file of this name is left out, as .git is.
  std::function<void(const std::string& reason, const std::string& path)> pass_over = [](auto&&...) {};
  ScriptTest follows = [](auto&) { return true; };       // Whether the files that it reads are sought too.
  ScriptTest starts_in_sh = [](auto&) { return true; };  // Asked of a script that names its shell.
};

// In a fixed order, with the libraries last.
std::vector<FoundScript> search(const std::vector<std::string>& paths, const SearchOptions& options);

// The text of one file, or why it cannot be a script.
FoundScript read_script(const std::string& path, const FileTree* root = nullptr);

// Throws if a path is neither a regular file nor a folder.
void require_paths(const std::vector<std::string>& paths, const FileTree* root);

}  // namespace simi::reader
