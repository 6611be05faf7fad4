// Which files a script reads with the dot command, as far as its text shows.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace simi::reader {

// What a word may expand to, as patterns for fnmatch. kUnknown stands for what is known only when the script
// runs, and a leading `./` for the script's own folder. Until they are completed, they may hold references to
// variables that get their values elsewhere.
using Values = std::set<std::string>;
inline constexpr std::size_t kMostValues = 32;  // For one word or variable.
inline constexpr const char* kUnknown = "**";

struct DotCommand {
  Values files;
  bool is_unreached = false;  // It stands behind a test for another shell.
  // In `case $f in *.sh) . "$f"`, the path fits one of `only`, and none of the items before.
  Values only;
  Values except;

  [[nodiscard]] bool admits(const std::string& path) const;
};

struct DotCommands {
  std::vector<DotCommand> commands;  // A script that is the argument in the #! line counts too.
  // What it gives to variables outside functions, and to each "FUNCTION POSITION" in its calls.
  std::map<std::string, Values> given;
};

[[nodiscard]] DotCommands dot_commands_in(std::string_view script);

// Replaces each reference by what `look_up` gives for its name, or by kUnknown for nothing. A value with
// blanks gives each of its fields too.
[[nodiscard]] Values completed(const Values& values,
                               const std::function<Values(const std::string& name)>& look_up);

}  // namespace simi::reader
