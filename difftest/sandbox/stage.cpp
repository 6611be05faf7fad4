#include "difftest/sandbox/stage.h"

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "difftest/cases/text.h"
#include "difftest/sandbox/busybox.h"
#include "difftest/sandbox/linkage.h"
#include "difftest/sandbox/places.h"
#include "difftest/sandbox/tree.h"

namespace simi::difftest {

// The program of stand_in.cpp, put here by the build.
std::string_view stand_in_image();

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestProgram = std::size_t{1} << 30;

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && access(path.c_str(), R_OK) == 0;
}

bool is_script(const fs::path& path) { return read_head(path, 256).find('\0') == std::string::npos; }

bool is_shell_name(const std::string& name) { return name == "sh" || name == "ash"; }

// The words of a script that may be paths, however they are quoted.
std::set<std::string> mentions(const std::string& script) {
  std::set<std::string> words;
  for (const char* separators : {"\n\"'", " \t\n\"'`;|&<>(){}=$"}) {
    for (std::size_t at = 0; at < script.size();) {
      const std::size_t end = std::min(script.find_first_of(separators, at), script.size());
      const std::string word = script.substr(at, end - at);
      if (word == "busybox" || word.starts_with('/')) words.insert(word);
      at = end + 1;
    }
  }
  return words;
}

// What the sandbox has of its own must not be covered because a wrapper happens to name it.
bool is_sandbox_own(const std::string& path) {
  return std::ranges::any_of(std::array{"/dev/", "/proc/", "/sys/", "/etc/"},
                             [&](const char* top) { return path.starts_with(top); });
}

}  // namespace

bool is_system_path(std::string_view absolute_path) {
  static const std::set<std::string_view> kPresent = [] {
    std::set<std::string_view> present(kSystemFolders.begin(), kSystemFolders.end());
    std::erase_if(present, [](std::string_view name) { return !fs::exists(name); });
    return present;
  }();
  return kPresent.contains(absolute_path.substr(0, absolute_path.find('/', 1)));
}

fs::path find_program(const std::string& name) {
  const auto if_runnable = [](const fs::path& path) {
    if (!is_file(path) || access(path.c_str(), X_OK) != 0) return fs::path();
    return fs::canonical(fs::absolute(path).parent_path()) / path.filename();
  };
  if (name.find('/') != std::string::npos) return if_runnable(name);
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::path found = if_runnable(fs::path(folder) / name); !found.empty()) return found;
  }
  return {};
}

Stage::Stage(const std::vector<ShellSpec>& shells, const std::vector<std::string>& exposed, Site site,
             const std::vector<SuppliedFile>& extras)
    : site_(site),
      visible_folder_(site.is_confined() ? std::string(kMountPoint) : staged_folder()),
      bindings_{{staged_folder(), std::string(kMountPoint)}} {
  for (const std::string& path : exposed) {
    std::error_code error;
    const fs::path source = fs::canonical(path, error);
    if (error) throw std::system_error(error, "cannot expose " + path);
    if (source == "/") throw std::runtime_error("cannot expose /: the sandbox's root is its own");
    const fs::path target = fs::absolute(path).lexically_normal();
    if (site.image() != nullptr || !is_system_path(target.native()))
      bindings_.push_back({source, target.has_filename() ? target : target.parent_path()});
  }
  put({"/stand-in", FileType::kRegular, 0755, std::string(stand_in_image())});
  put({.path = "/command"});
  put({std::string(kNotes.substr(kMountPoint.size())), FileType::kDirectory, 0755});
  for (const SuppliedFile& file : extras) put(file);
  for (std::size_t shell = 0; shell < shells.size(); ++shell) {
    commands_.push_back(put_command(shells[shell]));
    put_command_file(shell);
    if (!site.is_confined())
      put({fmt::format("/shells/{}/bin/sh", shell), FileType::kRegular, 0755,
           stand_in({"shell", command_file(shell)})});
  }
  // Whatever the umask: under root, the sandboxes are another user's.
  fs::permissions(staged_folder(), fs::perms(0755));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staged_folder())) {
    if (fs::is_directory(entry.symlink_status())) fs::permissions(entry, fs::perms(0755));
  }
}

void Stage::measure(std::optional<std::size_t> shell) {
  measured_ = shell;
  for (std::size_t each = 0; each < commands_.size(); ++each) put_command_file(each);
}

std::vector<std::string> Stage::command(std::size_t shell) const {
  std::vector<std::string> words = commands_.at(shell);
  if (shell == measured_) words.push_back(fmt::format("--trace={}/{}", kNotes, kLinesNote));
  return words;
}

void Stage::put_command_file(std::size_t shell) {
  put({.path = fmt::format("/shells/{}/command", shell), .content = quote_words(command(shell))});
}

std::string Stage::command_file(std::size_t shell) const {
  return fmt::format("{}/shells/{}/command", staged_folder(), shell);
}
std::string Stage::sh_folder(std::size_t shell) const {
  return fmt::format("{}/shells/{}/bin", staged_folder(), shell);
}

std::string Stage::stand_in(const std::vector<std::string>& instructions) const {
  return fmt::format("#!{}/stand-in\n{}\n", visible_folder_, quote_words(instructions));
}

std::string Stage::new_scratch() const {
  std::string path = fmt::format("{}/{}", temporary_.path, scratches_++);
  fs::create_directory(path);
  return path;
}

std::string Stage::put(const SuppliedFile& file) {
  place_files(staged_folder(), {file});
  return visible_folder_ + file.path;
}

std::optional<std::string> Stage::put_ash(const fs::path& path) {
  const std::optional<std::string> ash = with_only_ash(read_head(path, kLargestProgram));
  if (!ash) return std::nullopt;
  return put_binary("/ash" + path.string() + "/ash", path, *ash);
}

// An image lacks the machine's libraries, so there a dynamic program is started through its own loader.
std::string Stage::put_binary(const std::string& place, const fs::path& original, const std::string& bytes) {
  const std::optional<Linkage> linkage = site_.image() != nullptr ? linkage_of(original) : std::nullopt;
  if (!linkage) return put({place, FileType::kRegular, 0755, bytes});
  const std::string folder = "/libraries" + place;
  const auto copy = [&](const std::string& name, const fs::path& file) {
    return put({folder + '/' + name, FileType::kRegular, 0755, read_head(file, kLargestProgram)});
  };
  for (const auto& [name, file] : linkage->libraries) copy(name, file);
  const std::string launcher =
      stand_in({"run", copy(linkage->loader.filename(), linkage->loader), "--library-path",
                visible_folder_ + folder, put({"/linked" + place, FileType::kRegular, 0755, bytes})});
  return put({place, FileType::kRegular, 0755, launcher});
}

// Whether a run finds the file at its own path. Of the machine's programs, only its `sh` is covered.
bool Stage::is_shown(const fs::path& real) const {
  const auto holds_it = [&](const Binding& binding) {
    return binding.source == binding.target && real.native().starts_with(binding.source + '/');
  };
  if (site_.image() != nullptr) return false;
  return !site_.is_confined() || std::ranges::any_of(bindings_, holds_it) ||
         (is_system_path(real.native()) && !is_shell_name(real.filename()));
}

// The file keeps its name, which chooses the dialect of some shells, and its place among its neighbours.
std::string Stage::put_program(const fs::path& path) {
  if (const std::optional<std::string> ash = is_shell_name(path.filename()) ? put_ash(path) : std::nullopt)
    return *ash;
  const std::string place = "/machine" + path.string();
  if (!staged_.insert(place).second) return visible_folder_ + place;
  const fs::path real = fs::canonical(path);
  if (is_script(real)) {
    const std::string script = read_file(real);
    put_mentioned_files(
        script.starts_with("#!") ? script.substr(std::min(script.find('\n'), script.size())) : script,
        path.parent_path());
    const bool executable = access(real.c_str(), X_OK) == 0;
    return put({place, FileType::kRegular, 0755, executable ? with_staged_interpreter(script) : script});
  }
  // A program may look for its libraries and data beside itself.
  if (is_shown(real)) return put({place, FileType::kSymlink, 0777, real});
  return put_binary(place, real, read_head(real, kLargestProgram));
}

// In the sandbox /bin/sh is the shell under test, so a wrapper that begins with #!/bin/sh would start itself.
std::string Stage::with_staged_interpreter(std::string script) {
  if (script.starts_with("\xEF\xBB\xBF")) script.erase(0, 3);
  if (!script.starts_with("#!")) script.insert(0, "#!/bin/sh\n");
  const std::size_t line_end = std::min(script.find('\n'), script.size());
  std::string_view line = std::string_view(script).substr(2, line_end - 2);
  std::string interpreter = take_word(line);
  if (fs::path(interpreter).filename() == "env" && is_shell_name(std::string(trim(line))))
    interpreter = take_word(line);
  const fs::path found = find_program(interpreter);
  if (found.empty()) throw std::runtime_error("cannot find the interpreter " + interpreter);
  return "#!" + put_program(found) + std::string(line) + script.substr(line_end);
}

// A wrapper needs the files that it names, by absolute path or as "$(dirname "$0")/NAME".
void Stage::put_mentioned_files(const std::string& script, const fs::path& folder) {
  for (const std::string& word : mentions(script)) {
    const fs::path path = fs::path(word).lexically_normal();
    const bool is_there = site_.image() != nullptr ? site_.image()->has(path) : is_system_path(path.native());
    if (path.filename() == "busybox") {
      reroute_busybox(find_program(word));
    } else if (!is_there && !is_sandbox_own(path) && is_file(path)) {
      show_at_own_path(path);
    }
    const fs::path neighbour = fs::path(folder.string() + word).lexically_normal();
    if (word[0] == '/' && is_file(neighbour)) put_program(neighbour);
  }
}

void Stage::show_at_own_path(const fs::path& path) {
  const std::string staged = staged_folder() + put_program(path).substr(visible_folder_.size());
  const bool is_link = fs::is_symlink(staged);
  if (std::ranges::count(bindings_, path.native(), &Binding::target) > 0) return;
  bindings_.push_back({is_link ? fs::read_symlink(staged).string() : staged, path});
}

// For a wrapper around busybox ash: `busybox ash` reaches the copy without applets, and the rest the
// original.
void Stage::reroute_busybox(const fs::path& path) {
  if (site_.image() != nullptr || path.empty() || !staged_.insert(path).second) return;
  const std::string whole =
      put({"/busybox" + path.string(), FileType::kRegular, 0755, read_head(path, kLargestProgram)});
  replaced_programs_.push_back(
      {path, FileType::kRegular, 0755, stand_in({"busybox", put_ash(path).value_or(whole), whole})});
}

std::vector<std::string> Stage::put_command(const ShellSpec& shell) {
  if (shell.command.empty()) return {std::string(kImageShell)};
  std::vector<std::string> words = shell.command;
  const fs::path program = find_program(words[0]);
  if (program.empty()) {
    const bool unrunnable = words[0].find('/') != std::string::npos && fs::exists(words[0]);
    throw std::runtime_error(fmt::format("shell {}: {}: {}", shell.name, words[0],
                                         unrunnable ? "not an executable file" : "not found"));
  }
  const std::optional<std::string> ash =
      words.size() > 1 && is_shell_name(words[1]) ? put_ash(program) : std::nullopt;
  if (ash) words.erase(words.begin());
  words[0] = ash ? *ash : put_program(program);
  for (std::string& word : std::span(words).subspan(1)) {
    if (site_.image() == nullptr && fs::path(word).filename() == "busybox") {
      reroute_busybox(find_program(word));
    } else if (word.find_first_of("/.") != std::string::npos && is_file(word)) {
      word = put_program(fs::canonical(fs::absolute(word).parent_path()) / fs::path(word).filename());
    }
  }
  return words;
}

}  // namespace simi::difftest
