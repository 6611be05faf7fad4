// Directives: what the `#:` lines of a case, or of a file for --with, ask for. See docs/cases.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simi::difftest {

inline constexpr std::string_view kWorkingDirectory = "/case";
inline constexpr std::string_view kScriptFolder = "/script";
inline constexpr std::string_view kCallLog = "/calls.log";

// kRemoved stands only among the changes to an image or to a script's folder.
enum class FileType : std::uint8_t { kRegular, kDirectory, kSymlink, kFifo, kOther, kRemoved };

struct SuppliedFile {
  std::string path;  // Absolute.
  FileType type = FileType::kRegular;
  unsigned mode = 0644;
  std::string content;  // For a link, its target.
  std::string source;   // The user's file of which this is a copy, if it is one.
};

struct Reply {
  std::string arguments = "*";  // A shell pattern.
  int times = 0;                // Zero: without limit.
  int status = 0;
  bool logs_stdin = false;
  std::string output;
  bool halts = false;  // It kills every process of the run.
};

struct Recorder {
  std::string command;  // A bare name or an absolute path.
  std::vector<Reply> replies;
};

struct Expectation {
  enum class Kind : std::uint8_t { kStatus, kNonzeroStatus, kEquals, kMatches, kExists, kAbsent, kErrors };
  Kind kind = Kind::kStatus;
  std::string path;  // Absolute; empty for standard output, and with kErrors for standard error.
  std::string text;  // The content, the regular expression or the status in decimal.
};

struct NormalizingRule {
  std::string pattern;
  std::string replacement;
};

// How the script reaches the shell.
enum class Via : std::uint8_t {
  kFile,
  kCommand,
  kStdin,
  kArguments,  // It does not: the arguments are all that the shell gets.
  kParser,     // As a file for `SHELL -n`.
};

struct Directives {
  // Each of these is empty if no directive speaks of it.
  std::optional<Via> via;
  std::optional<std::string> path;
  std::optional<bool> starts_beside_script;
  std::optional<bool> as_root;
  std::optional<std::vector<std::string>> arguments;
  std::optional<std::string> input;
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<std::string> control_defect;  // The reason.

  // In these, a later item wins over an earlier one.
  std::vector<std::string> environment;  // NAME=VALUE
  std::vector<SuppliedFile> files;
  std::vector<Recorder> recorders;
  std::vector<std::string> real_commands;  // Those that are not to be recorders after all.
  std::vector<NormalizingRule> rules;
  std::vector<std::string> ignored_names;  // Patterns for the last component of a path.
  std::vector<Expectation> expectations;

  // Only the tests of brush's suites have these.
  std::vector<std::string> candidate_arguments;  // Before `arguments`, and not for the control.
  std::optional<std::string> home;               // A relative one starts from the working directory.
};

// Both together; where both speak, `own` wins. If either says that the script is only parsed, nothing is left
// of what an executed script needs, so no other code has to leave that out.
Directives merge(Directives own, const Directives& base);

}  // namespace simi::difftest
