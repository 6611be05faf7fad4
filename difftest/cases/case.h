// A case: a script, the world that it starts in, and what it should leave. See docs/case-format.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simi::difftest {

inline constexpr std::string_view kWorkingDirectory = "/case";
inline constexpr std::string_view kCallLog = "/calls.log";

// kRemoved stands only among the changes to an image.
enum class FileType : std::uint8_t { kRegular, kDirectory, kSymlink, kFifo, kOther, kRemoved };

struct SuppliedFile {
  std::string path;  // Absolute.
  FileType type = FileType::kRegular;
  unsigned mode = 0644;
  std::string content;  // For a link, its target.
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

// How the script reaches the shell. With kArguments it does not: `arguments` are all that the shell gets.
enum class Via : std::uint8_t { kFile, kCommand, kStdin, kArguments };

// What is left out when a candidate is compared with the control.
struct Ignored {
  bool status = false;
  bool output = false;
  bool errors = false;
  bool white_space = false;  // In both outputs any run of it is like any other, for expectations too.
  bool control = false;      // All: the control is not run, and only the expectations count.
};

// The controls under which a case holds. Any but bash outside its POSIX mode counts as sh.
struct Controls {
  std::vector<int> oldest_bash;  // The numbers of a version; empty for no bound.
  std::vector<int> newest_bash;
  bool not_bash = false;
  bool not_sh = false;

  bool operator==(const Controls&) const = default;
};

struct Case {
  std::string name;    // Unique in a run, such as "init/luks.sh" or "torture/heredoc/backslash".
  std::string origin;  // The PATH that yields this case again; empty for a generated one.
  std::string script;
  std::string error;  // Why it cannot be run, if it could not be read.

  bool parse_only = false;
  Via via = Via::kFile;
  std::string script_path = "/script/case.sh";
  bool in_image = false;        // The script lies at `script_path` already, in the root that it runs in.
  std::optional<bool> as_root;  // By default only in an image.
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=VALUE
  std::string input;
  std::optional<std::chrono::milliseconds> timeout;
  std::vector<SuppliedFile> files;
  std::vector<Recorder> recorders;
  std::vector<std::string> real_commands;  // Those of an image that are not to be recorders by default.

  std::vector<NormalizingRule> rules;
  std::vector<Expectation> expectations;
  std::string control_defect;  // The reason; empty if the case has no such mark.

  // Only the tests of brush's suites have these.
  std::vector<std::string> candidate_arguments;  // Before `arguments`, and not for the control.
  std::optional<std::string> home;               // A relative one starts from the working directory.
  Ignored ignores;
  Controls controls;
  std::string skip_reason;
  std::string known_failure;  // The reason to give, if the suite marks the test.
};

// Reads the directives of `text`, if it has any; `folder` is where `include` and `copy` look.
// A mistake does not throw: it is left in Case::error.
Case parse_case(std::string name, std::string text, const std::filesystem::path& folder = {});

// The case in a file, named by its path. With `parse_only`, directives are not read.
Case load_case(const std::filesystem::path& file, bool parse_only = false);

// A script of an image, which `file` holds. Directives in it are not read: they could reach the machine.
Case load_image_case(const std::string& path, const std::filesystem::path& file, bool parse_only);

// A file of directives alone, as a case without a script. Relative paths start from `directory`. Throws.
Case load_directives(const std::filesystem::path& file, std::string_view directory);

// Gives `test` the directives of `base` too. Where both speak, those of `test` win.
void add_directives(Case& test, const Case& base);

// Whether `text` opens with the comment that turns directives on.
bool has_case_marker(std::string_view text);

}  // namespace simi::difftest
