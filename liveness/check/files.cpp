#include "liveness/check/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "liveness/check/invocation.h"
#include "observer/supervise.h"
#include "shell/syntax/source.h"

namespace simi::liveness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestFile = 64 << 20;
constexpr std::size_t kLongestShebang = 256;  // As in Linux.
constexpr std::size_t kLargestListing = 1 << 30;
constexpr std::chrono::seconds kGitTimeout{120};
constexpr std::string_view kShells = "sh ash bash dash hush ksh ksh93 mksh posh simi yash zsh";

std::string read_start(const fs::path& file, std::size_t size) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(size, '\0');
  if (stream) text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (!stream.is_open() || stream.bad()) throw std::runtime_error(std::strerror(errno));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

bool is_shell_file(const fs::path& file) {
  if (file.extension() == ".sh") return true;
  const std::string start = read_start(file, kLongestShebang);
  if (!start.starts_with("#!")) return false;
  std::istringstream line(start.substr(2, start.find('\n') - 2));
  for (std::string word; line >> word;) {
    const std::string name = fs::path(word).filename();
    const bool leads_on =
        is_listed("env busybox toybox", name) || word.starts_with('-') || word.find('=') != std::string::npos;
    if (!leads_on) return is_listed(kShells, name);
  }
  return false;
}

class Checker {
 public:
  explicit Checker(const Scope& scope) : survey{scope.rules}, scope_(scope) {}

  void check_named(const fs::path& path) {
    guarded(path, [&] { fs::is_directory(path) ? search(path) : check(path); });
  }

  // Symbolic links are left out: what they point to is checked under its own name, or is not ours.
  void check_found(const fs::path& path) {
    guarded(path, [&] {
      if (fs::is_regular_file(fs::symlink_status(path)) && is_shell_file(path)) check(path);
    });
  }

  Survey survey;

 private:
  void guarded(const fs::path& path, const auto& work) {
    try {
      work();
    } catch (const fs::filesystem_error& error) {
      give_up(path, error.code().message());
    } catch (const std::runtime_error& error) {
      give_up(path, error.what());
    }
  }

  void give_up(const fs::path& path, const std::string& reason) {
    if (scope_.excludes(path)) return survey.excluded.push_back(path);
    survey.findings.push_back({.path = path, .kind = kUnchecked, .message = reason});
  }

  void search(const fs::path& folder) {
    const std::set<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    for (const fs::directory_entry& entry : entries) {
      const fs::path path = folder == "." ? entry.path().filename() : entry.path();
      if (entry.is_symlink() || path.filename() == ".git") continue;
      entry.is_directory() ? check_named(path) : check_found(path);
    }
  }

  void check(const fs::path& file) {
    if (!seen_.insert(fs::absolute(file).lexically_normal()).second) return;
    if (scope_.excludes(file)) return survey.excluded.push_back(file);
    std::vector<Finding> findings = scan(file, read_text(file), scope_.rules);
    if (findings.empty() || findings.front().kind != kUnchecked) survey.checked.push_back(file);
    std::ranges::move(findings, std::back_inserter(survey.findings));
  }

  const Scope& scope_;
  std::set<fs::path> seen_;
};

std::string git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "git");
  const observer::Observation seen = observer::supervise(
      {.argv = arguments}, {.timeout = Timeout(kGitTimeout), .output_limit = kLargestListing});
  if (seen.ending == observer::Ending::kExited && seen.exit == observer::Exit::code(0)) return seen.out.bytes;
  const std::string reason = seen.err.bytes.substr(0, seen.err.bytes.find('\n'));
  throw std::runtime_error(fmt::format("git cannot list the files to check ({}); name them instead",
                                       reason.empty() ? name(seen.ending) : reason));
}

}  // namespace

std::string read_text(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw std::runtime_error(fs::exists(file) ? "not a regular file" : error.message());
  if (size > kLargestFile) throw std::runtime_error(fmt::format("larger than {} MiB", kLargestFile >> 20));
  const std::string raw = read_start(file, size);
  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] != '\r' || raw[i + 1] != '\n') text += raw[i];
  }
  // Read as one line, such a file would be one long comment.
  if (text.find('\r') < text.size() && text.find('\n') >= text.size() - 1)
    throw std::runtime_error("its lines end in a bare carriage return");
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text) {
    if (std::iscntrl(c) != 0) {
      shown += fmt::format("\\x{:02x}", c);
    } else {
      shown += static_cast<char>(c);
    }
  }
  return shown;
}

Survey check_paths(const std::vector<std::string>& paths, const Scope& scope) {
  Checker checker(scope);
  for (const std::string& path : paths) checker.check_named(path);
  return std::move(checker.survey);
}

Survey check_repository(const Scope& scope) {
  const std::string top = git({"rev-parse", "--show-toplevel"});
  fs::current_path(top.substr(0, top.size() - 1));
  Checker checker(scope);
  std::istringstream listing(git({"ls-files", "-z"}));
  for (std::string path; std::getline(listing, path, '\0');) checker.check_found(path);
  checker.survey.is_whole = true;
  return std::move(checker.survey);
}

}  // namespace simi::liveness
