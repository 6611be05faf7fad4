#include "difftest/sandbox/world.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "difftest/cases/text.h"
#include "difftest/sandbox/image_world.h"
#include "difftest/sandbox/world_parts.h"
#include "script_reader/first_line.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSearchPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
constexpr std::string_view kImageSearchPath = "/sbin:/usr/sbin:/bin:/usr/bin";

// The machine is looked at once.
const World& common_world() {
  static const World kWorld = [] {
    World world;
    for (const char* name : {"/case", "/home/user", "/root", "/mnt", "/run", "/sys", "/script", "/var/log"}) {
      world.files.push_back(folder(name));
    }
    for (const char* name : {"/tmp", "/var/tmp", "/dev/shm"}) world.files.push_back(folder(name, 01777));
    world.files.insert(world.files.end(),
                       {link("/var/run", "../run"),
                        link("/dev/fd", "/proc/self/fd"),
                        link("/dev/stdin", "/proc/self/fd/0"),
                        link("/dev/stdout", "/proc/self/fd/1"),
                        link("/dev/stderr", "/proc/self/fd/2"),
                        {.path = "/dev/console"},
                        {.path = "/proc/cmdline", .content = "\n"},
                        {.path = "/etc/passwd",
                         .content = "root:x:0:0::/root:/bin/sh\nuser:x:1000:1000::/home/user:/bin/"
                                    "sh\nnobody:x:65534:65534::/:/bin/false\n"},
                        {.path = "/etc/group", .content = "root:x:0:\nuser:x:1000:\nnogroup:x:65534:\n"}});
    for (const char* name : kSystemFolders) {
      if (fs::is_symlink(name)) {
        world.files.push_back(link(name, fs::read_symlink(name)));
      } else if (fs::exists(name)) {
        show(world, {name, name});
      }
    }
    for (const char* name : {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty",
                             "/etc/alternatives", "/etc/ld.so.cache"}) {
      if (fs::exists(name)) show(world, {fs::canonical(name), name});
    }
    return world;
  }();
  return kWorld;
}

// A file among the machine's programs goes where the machine's links lead, such as /bin to /usr/bin.
void add_file(World& world, SuppliedFile file) {
  if (is_system_path(file.path)) {
    const fs::path path = file.path;
    file.path = file.type == FileType::kDirectory
                    ? fs::weakly_canonical(path)
                    : fs::weakly_canonical(path.parent_path()) / path.filename();
  }
  if (is_system_path(file.path)) {
    world.overlaid.push_back(std::move(file));
    return;
  }
  add_to_tree(world, std::move(file));
}

// The folders of PATH that the machine has, each once: most make /bin a link to /usr/bin.
const std::set<std::string>& program_folders() {
  static const std::set<std::string> kFolders = [] {
    std::set<std::string> real;
    for (const char* name : kProgramFolders) {
      if (fs::is_directory(name) && is_system_path(fs::canonical(name).native()))
        real.insert(fs::canonical(name));
    }
    return real;
  }();
  return kFolders;
}

// Puts a program in front of every namesake that a search of PATH could find.
void cover_namesakes(World& world, const fs::path& command, const std::string& text) {
  const bool bare = !command.has_parent_path();
  if (!bare && std::ranges::count(kProgramFolders, command.parent_path().native()) == 0) return;
  for (const std::string& place : program_folders()) {
    const std::string namesake = place + '/' + command.filename().native();
    if ((bare && !is_below(place, "/usr/local")) || fs::exists(namesake))
      world.overlaid.push_back(program(namesake, text));
  }
}

// Only the last file of each path counts.
void drop_replaced(std::vector<SuppliedFile>& files) {
  std::map<std::string, int> remaining;
  for (const SuppliedFile& file : files) ++remaining[file.path];
  std::erase_if(files, [&](const SuppliedFile& file) { return --remaining[file.path] > 0; });
}

World sandbox_world(const Case& test, const Placement& placement) {
  const Stage& stage = placement.stage;
  World world = common_world();
  show_stage(world, placement);
  for (const SuppliedFile& file : stage.replaced_programs()) add_file(world, file);

  for (const SuppliedFile& file : test.files) add_file(world, file);
  // After the case's files, among which may be a whole root with a shell of its own.
  const std::string sh = stage.stand_in({"shell", std::string(kCommandFile)});
  for (const char* name : {"/bin/sh", "/bin/ash"}) {
    cover_namesakes(world, name, sh);
    add_file(world, program(name, sh));
  }
  // A recorder at an absolute path also hides its namesakes, but not from a recorder that asks for their
  // place.
  for (const Recorder& recorder : test.recorders)
    cover_namesakes(world, recorder.command, recorder_text(recorder));
  for (const Recorder& recorder : test.recorders) {
    if (recorder.command[0] == '/')
      add_file(world, program(fs::path(recorder.command).lexically_normal(), recorder_text(recorder)));
  }
  if (test.via == Via::kFile && is_system_path(test.script_path))
    add_file(world, program(test.script_path, test.script));
  drop_replaced(world.overlaid);
  return world;
}

World bare_world(const Case& test) {
  const auto is_outside = [](const SuppliedFile& file) { return !is_below(file.path, kWorkingDirectory); };
  if (!test.recorders.empty() || test.as_root.value_or(false) ||
      std::ranges::any_of(test.files, is_outside) || !is_below(test.script_path, "/script")) {
    throw std::runtime_error("it needs a sandbox, for its recorders, its user or its absolute paths");
  }
  World world{.files = {folder("/case"), folder("/home/user"), folder("/tmp")}};
  world.files.insert(world.files.end(), test.files.begin(), test.files.end());
  return world;
}

std::vector<std::string> environment(const Case& test, const Placement& placement, const std::string& root) {
  const bool as_root = test.as_root.value_or(false);
  const std::string user = as_root ? "root" : "user";
  std::map<std::string, std::string> values = {{"HOME", root + (as_root ? "/root" : "/home/user")},
                                               {"LC_ALL", "C"},
                                               {"LOGNAME", user},
                                               {"PATH", std::string(kSearchPath)},
                                               {"SHELL", "/bin/sh"},
                                               {"TERM", "dumb"},
                                               {"TZ", "UTC"},
                                               {"USER", user}};
  // What the kernel gives to /init, and a PATH, since the shells' defaults differ.
  if (placement.stage.image() != nullptr)
    values = {{"HOME", "/"}, {"PATH", std::string(kImageSearchPath)}, {"TERM", "linux"}};
  if (!placement.stage.sandboxed()) {
    values["PATH"].insert(0, placement.stage.sh_folder(placement.shell) + ':');
    values["TMPDIR"] = root + "/tmp";
  }
  for (const std::string& variable : test.environment) {
    const std::size_t equals = variable.find('=');
    values[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  if (test.home)
    values["HOME"] = (fs::path(root + std::string(kWorkingDirectory)) / *test.home).lexically_normal();
  std::vector<std::string> variables;
  variables.reserve(values.size());
  for (const auto& [name, value] : values) variables.push_back(std::string(name).append("=").append(value));
  return variables;
}

// What stands before the script's path. In an image that is what the kernel would start.
std::vector<std::string> launcher(const Case& test, const Placement& placement) {
  const bool in_image = placement.stage.image() != nullptr;
  std::vector<std::string> words =
      in_image ? std::vector<std::string>{"/bin/sh"} : placement.stage.command(placement.shell);
  if (test.via != Via::kFile) return words;
  std::string argument = reader::shell_argument_of(test.script);
  if (const std::optional<reader::Interpreter> named = reader::interpreter_of(test.script);
      named && in_image) {
    words = {"/" / fs::path(named->program)};
    argument = named->argument;
  }
  if (!argument.empty()) words.push_back(argument);
  return words;
}

}  // namespace

World make_world(const Case& test, const Placement& placement) {
  const Stage& stage = placement.stage;
  const Case nothing;
  const Case& wishes = test.parse_only ? nothing : test;
  World world = stage.image() != nullptr ? image_world(wishes, placement)
                : stage.sandboxed()      ? sandbox_world(wishes, placement)
                                         : bare_world(wishes);
  if (world.plain_proc) {
    const std::string hidden(kHiddenProc);
    world.files.insert(world.files.end(), {folder(hidden), link("/proc/self", hidden + "/self")});
  }
  world.as_root = wishes.as_root.value_or(stage.image() != nullptr);
  world.has_notes = stage.image() != nullptr || stage.measured();
  world.scratch = placement.scratch;
  world.read_only = test.parse_only;
  return world;
}

Job make_job(const Case& test, const Placement& placement) {
  if (!test.error.empty()) throw std::runtime_error(test.error);
  const bool has_image = placement.stage.image() != nullptr;
  const std::string root = placement.stage.sandboxed() ? "" : placement.scratch;
  Job job{
      .command = test.parse_only ? placement.stage.command(placement.shell, true) : launcher(test, placement),
      .environment = environment(test.parse_only ? Case() : test, placement, root),
      .directory = has_image ? "/" : root + std::string(kWorkingDirectory)};
  const auto append = [&](const std::vector<std::string>& words) {
    job.command.insert(job.command.end(), words.begin(), words.end());
  };
  if (test.parse_only) {
    if (!test.in_image)
      job.script = {program("/script" / fs::path(test.script_path).filename(), test.script)};
    append({"-n", test.in_image ? test.script_path : root + job.script[0].path});
    return job;
  }
  job.input = test.via == Via::kStdin ? test.script : test.input;
  if (test.via == Via::kFile) {
    if (!test.in_image && !is_system_path(test.script_path))
      job.script = {program(test.script_path, test.script)};
    append({root + test.script_path});
  } else if (test.via == Via::kCommand) {
    if (test.script.find('\0') != std::string::npos)
      throw std::runtime_error("a NUL byte cannot be passed to -c");
    append({"-c", test.script, "sh"});
  } else if (test.via == Via::kStdin) {
    append({"-s", "--"});
  }
  if (placement.shell > 0) append(test.candidate_arguments);
  append(test.arguments);
  for (const Expectation& expected : test.expectations) {
    if (has_image && !expected.path.empty()) job.watched.push_back(expected.path);
  }
  return job;
}

}  // namespace simi::difftest
