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

bool lies_in_place(const Case& test) { return test.script.is_in_place && !test.directives.path; }

// Whether the script is to lie among the machine's programs.
bool is_overlaid(const Case& test, Site site) {
  return site.kind() == Site::Kind::kSandbox && test.via() == Via::kFile && is_system_path(test.path());
}

std::string starting_directory(const Case& test, Site site) {
  if (test.directives.starts_beside_script.value_or(false)) return fs::path(test.path()).parent_path();
  return site.image() != nullptr ? "/" : std::string(kWorkingDirectory);
}

World sandbox_world(const Case& test, const Placement& placement) {
  const Stage& stage = placement.stage;
  World world = common_world();
  show_stage(world, placement);
  for (const SuppliedFile& file : stage.replaced_programs()) add_file(world, file);

  for (const SuppliedFile& file : test.directives.files) add_file(world, file);
  // After the case's files, among which may be a whole root with a shell of its own.
  const std::string sh = stage.stand_in({"shell", std::string(kCommandFile)});
  for (const char* name : {"/bin/sh", "/bin/ash"}) {
    cover_namesakes(world, name, sh);
    add_file(world, program(name, sh));
  }
  // A recorder at an absolute path also hides its namesakes, but not from a recorder that asks for their
  // place.
  for (const Recorder& recorder : test.directives.recorders)
    cover_namesakes(world, recorder.command, recorder_text(recorder));
  for (const Recorder& recorder : test.directives.recorders) {
    if (recorder.command[0] == '/')
      add_file(world, program(fs::path(recorder.command).lexically_normal(), recorder_text(recorder)));
  }
  if (is_overlaid(test, stage.site())) add_file(world, program(test.path(), test.script.text));
  drop_replaced(world.overlaid);
  return world;
}

World bare_world(const Case& test) {
  const auto is_outside = [](const SuppliedFile& file) { return !is_below(file.path, kWorkingDirectory); };
  if (!test.directives.recorders.empty() || test.directives.as_root.value_or(false) ||
      std::ranges::any_of(test.directives.files, is_outside) || !is_below(test.path(), kScriptFolder)) {
    throw std::runtime_error("it needs a sandbox, for its recorders, its user or its absolute paths");
  }
  World world{.files = {folder("/case"), folder("/home/user"), folder("/tmp")}};
  world.files.insert(world.files.end(), test.directives.files.begin(), test.directives.files.end());
  return world;
}

std::vector<std::string> environment(const Case& test, const Placement& placement, const std::string& root) {
  const bool as_root = test.directives.as_root.value_or(false);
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
  if (placement.stage.site().image() != nullptr)
    values = {{"HOME", "/"}, {"PATH", std::string(kImageSearchPath)}, {"TERM", "linux"}};
  if (!placement.stage.site().is_confined()) {
    values["PATH"].insert(0, placement.stage.sh_folder(placement.shell) + ':');
    values["TMPDIR"] = root + "/tmp";
  }
  for (const std::string& variable : test.directives.environment) {
    const std::size_t equals = variable.find('=');
    values[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  if (test.directives.home)
    values["HOME"] =
        (fs::path(root + std::string(kWorkingDirectory)) / *test.directives.home).lexically_normal();
  std::vector<std::string> variables;
  variables.reserve(values.size());
  for (const auto& [name, value] : values) variables.push_back(std::string(name).append("=").append(value));
  return variables;
}

// What stands before the script's path. In an image that is what the kernel would start.
std::vector<std::string> launcher(const Case& test, const Placement& placement) {
  const bool in_image = placement.stage.site().image() != nullptr;
  if (test.via() == Via::kParser) {
    std::vector<std::string> words = placement.stage.plain_command(placement.shell);
    words.emplace_back("-n");
    return words;
  }
  std::vector<std::string> words =
      in_image ? std::vector<std::string>{"/bin/sh"} : placement.stage.command(placement.shell);
  if (test.via() != Via::kFile) return words;
  std::string argument = reader::shell_argument_of(test.script.text);
  if (const std::optional<reader::Interpreter> named = reader::interpreter_of(test.script.text);
      named && in_image) {
    words = {"/" / fs::path(named->program)};
    argument = named->argument;
  }
  if (!argument.empty()) words.push_back(argument);
  return words;
}

}  // namespace

World make_world(const Case& test, const Placement& placement) {
  const Site site = placement.stage.site();
  World world = site.kind() == Site::Kind::kImage     ? image_world(test.directives, placement)
                : site.kind() == Site::Kind::kSandbox ? sandbox_world(test, placement)
                                                      : bare_world(test);
  if (world.plain_proc) {
    const std::string hidden(kHiddenProc);
    world.files.insert(world.files.end(), {folder(hidden), link("/proc/self", hidden + "/self")});
  }
  world.site = site.kind();
  world.as_root = test.directives.as_root.value_or(site.image() != nullptr);
  world.has_notes = site.image() != nullptr || placement.stage.measured();
  world.scratch = placement.scratch;
  world.read_only = !test.is_executed();
  if (test.script.neighbours) world.neighbours = test.script.neighbours->view;
  return world;
}

Job make_job(const Case& test, const Placement& placement) {
  if (!test.error.empty()) throw std::runtime_error(test.error);
  const Site site = placement.stage.site();
  const Directives& wanted = test.directives;
  const std::string root = site.is_confined() ? "" : placement.scratch;
  Job job{.command = launcher(test, placement),
          .environment = environment(test, placement, root),
          .directory = root + starting_directory(test, site),
          .input = test.via() == Via::kStdin ? test.script.text : wanted.input.value_or("")};
  const auto append = [&](const std::vector<std::string>& words) {
    job.command.insert(job.command.end(), words.begin(), words.end());
  };
  if (test.via() == Via::kFile || test.via() == Via::kParser) {
    if (!lies_in_place(test) && !is_overlaid(test, site))
      job.script = {program(test.path(), test.script.text)};
    append({root + test.path()});
  } else if (test.via() == Via::kCommand) {
    if (test.script.text.find('\0') != std::string::npos)
      throw std::runtime_error("a NUL byte cannot be passed to -c");
    append({"-c", test.script.text, "sh"});
  } else if (test.via() == Via::kStdin) {
    append({"-s", "--"});
  }
  if (placement.shell > 0) append(wanted.candidate_arguments);
  if (wanted.arguments) append(*wanted.arguments);
  for (const Expectation& expected : wanted.expectations) {
    const bool is_in_overlay = site.image() != nullptr || (site.is_confined() && test.script.neighbours &&
                                                           is_below(expected.path, kScriptFolder));
    if (is_in_overlay && !expected.path.empty()) job.watched.push_back(expected.path);
  }
  return job;
}

}  // namespace simi::difftest
