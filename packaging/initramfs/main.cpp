// The command line and the messages of simi-initramfs.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "command_line/command_line.h"
#include "liveness/cancel.h"
#include "observer/supervise.h"
#include "packaging/initramfs/obstacles.h"
#include "packaging/initramfs/refusal.h"
#include "packaging/initramfs/writers.h"
#include "script_reader/printable.h"
#include "script_reader/programs.h"

namespace simi::initramfs {
namespace {

namespace fs = std::filesystem;
using command_line::UsageError;
using reader::printable;

constexpr const char* kUsage = R"(Usage: simi-initramfs [OPTION...] OLD NEW
       simi-initramfs --in-place [OPTION...] FOLDER
Copies an initramfs or a root folder with simi as its /bin/sh, after checking what its scripts need.
OLD is never changed, and NEW must not exist. The status is 1 if nothing was written.)";

struct Request {
  fs::path old;
  fs::path copy;
  fs::path shell = fs::read_symlink("/proc/self/exe").parent_path() / "simi";
  Swap::Options swap;
  bool force = false;
  bool unpacks = false;
  bool in_place = false;
};

Request parse(const std::vector<std::string>& words) {
  using Value = const std::string&;
  Request request;
  bool names_shell = false;
  const std::vector<std::string> operands = command_line::parse(
      words, {.usage = kUsage,
              .options = {{"shell", "FILE", "the static simi to put in (default: the one beside this)",
                           [&](Value value) { request.shell = fs::absolute(value), names_shell = true; }},
                          {"force", "", "swap even if a script does not parse, or uses what simi lacks",
                           [&](Value) { request.force = true; }},
                          {"also-ash", "", "point /bin/ash at simi too",
                           [&](Value) { request.swap.also_ash = true; }},
                          {"no-links", "", "add no links for the applets of a busybox",
                           [&](Value) { request.swap.adds_links = false; }},
                          {"in-place", "", "change FOLDER itself, to the /bin/simi that it holds",
                           [&](Value) { request.in_place = true; }},
                          {"unpack", "", "only unpack OLD, which may be a tar archive, into the folder NEW",
                           [&](Value) { request.unpacks = true; }},
                          command_line::version_option("simi-initramfs")},
              .older_names = {"also-ash", "force", "shell", "unpack"}});
  if (request.in_place && (request.unpacks || names_shell))
    throw UsageError("--in-place goes with neither --unpack nor --shell");
  if (operands.size() != (request.in_place ? 1U : 2U) || operands.front().empty() || operands.back().empty())
    throw UsageError(request.in_place ? "name one folder" : "name the image to read and the one to write");
  request.old = operands.front();
  request.copy = operands.back();
  while (!request.copy.has_filename() && request.copy.has_relative_path())
    request.copy = request.copy.parent_path();
  return request;
}

// Names and messages come from the image, so control characters are not passed to the terminal.
void say(std::string_view message) { fmt::print("{}\n", printable(message)); }
void complain(std::string_view message) { fmt::print(stderr, "simi-initramfs: {}\n", printable(message)); }
void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) complain("warning: " + warning);
}

std::string read_shell(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file)) refuse("{}: not a regular file", file.native());
  std::string program = read_file(file);
  const std::optional<reader::ElfLayout> layout = reader::layout_of(program);
  if (layout && !layout->is_whole)
    refuse("{}: the program is cut short, at {} bytes", file.native(), program.size());
  if (!layout || !layout->is_static) {
    refuse(
        "{}: not a static program; in simi's source folder, `./dev shell --version` builds a static one, "
        "build/bin/simi; give that with --shell",
        file.native());
  }
  if (!reader::is_simi(program)) refuse("{}: this program is not simi", file.native());
  return program;
}

std::string sha256_of(std::string_view program) {
  const observer::Observation done = observer::supervise(
      {.argv = {"sha256sum"}}, {.timeout = liveness::Timeout(std::chrono::minutes(10)), .input = program});
  if (done.exit != observer::Exit::code(0)) refuse("sha256sum failed: {}", done.err.bytes);
  return done.out.bytes.substr(0, done.out.bytes.find(' '));
}

void point_to_survey(const Request& request, std::FILE* stream) {
  fmt::print(stream,
             "for the lines that may behave differently, run: simi-difftest survey --swap --root {}\n",
             request.in_place ? "IMAGE" : printable(request.old.native()));
}

// Returns how many scripts do not parse.
std::size_t check_scripts(const Swap& swap, const Request& request) {
  const Obstacles obstacles = obstacles_to(swap);
  std::ranges::for_each(obstacles.messages, complain);
  if (obstacles.messages.empty() || request.force) return obstacles.unparsed;
  std::vector<std::string> reasons;
  if (obstacles.unparsed > 0)
    reasons.push_back(
        fmt::format("simi cannot parse {} of its {} scripts", obstacles.unparsed, swap.scripts.size()));
  if (obstacles.lacking > 0)
    reasons.push_back(fmt::format(
        "simi lacks what is used in {} of the files that are read with the dot command", obstacles.lacking));
  point_to_survey(request, stderr);
  refuse("{}; nothing was written{}", fmt::join(reasons, ", and "),
         request.in_place ? "" : ", and --force swaps all the same");
}

void report(const Swap& swap, const std::map<std::string, std::string>& shells, const Changes& changes) {
  for (const auto& [path, shell] : shells) say(fmt::format("{} will run in {}", path, shell));
  for (const auto& [path, change] : changes) {
    if (S_ISLNK(change.mode))
      say(fmt::format("{} the link {} -> {}", swap.applet_links.contains(path) ? "added" : "set", path,
                      change.data));
  }
  if (!swap.applet_links.empty())
    say(fmt::format("added {} links to {} for its applets", swap.applet_links.size(), swap.busybox));
  say("simi is in " + swap.home);
}

void replace_shell(const reader::FileTree& tree, const Request& request, std::string program,
                   const std::function<void(const Changes&)>& write) {
  const Swap swap(tree, request.swap);
  if (request.in_place) program = tree.content_of(swap.home);
  if (request.in_place && !reader::is_simi(program)) refuse("there is no /bin/simi in it");
  const reader::Processor old = reader::processor_of(swap.old_shell);
  if (old != reader::Processor() && old != reader::processor_of(program))
    refuse("it is for {} and this simi for {}; use --shell", old.name(),
           reader::processor_of(program).name());
  warn(swap.warnings);
  const std::size_t unparsed = check_scripts(swap, request);
  const std::map<std::string, std::string> shells = swap.shells();
  const std::string hash = sha256_of(program);
  Changes changes = swap.links();
  // The old mode may be that of a link, or of a busybox that is set-user-id.
  if (!request.in_place) changes[swap.home] = {S_IFREG | 0755, std::move(program)};
  write(changes);
  report(swap, shells, changes);
  say(fmt::format("simi parses {} of {} scripts", swap.scripts.size() - unparsed, swap.scripts.size()));
  point_to_survey(request, stdout);
  say("/bin/sh is now simi, SHA-256 " + hash);
}

// Prints what a swap with --also-ash would do, or why it would be refused.
void unpack_for_lab(const reader::FileTree& tree, const Request& request) {
  unpack(tree, request.copy);
  nlohmann::ordered_json plan = {{"format", "simi-swap"}, {"version", 1}};
  try {
    const Swap swap(tree, {.also_ash = true, .adds_links = request.swap.adds_links});
    plan["shells"] = swap.replaced;
    plan["links"] = swap.applet_links;
    plan["left_to_ash"] = nlohmann::json::array();
    for (const auto& [path, shell] : swap.shells()) {
      if (shell == kAsh) plan["left_to_ash"].push_back(printable(path));
    }
  } catch (const Refusal& refusal) {
    plan["refusal"] = printable(refusal.what());
  }
  fmt::print("{}\n", plan.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
}

void work_on_folder(const Request& request, const std::string& program) {
  const reader::RootFolder root(fs::canonical(request.old));
  if (request.unpacks) return unpack_for_lab(root, request);
  replace_shell(root, request, program, [&](const Changes& changes) {
    warn(request.in_place ? change_folder(root.top(), changes)
                          : write_changed_copy(root.top(), changes, request.copy));
    const auto is_of_another = [&](const std::string& path) { return root.info(path).owner != geteuid(); };
    if (!request.in_place && geteuid() != 0 && std::ranges::any_of(all_paths(root), is_of_another))
      warn({"all files of the copy are yours; to keep their owners, run this as root"});
  });
}

void work_on_file(const Request& request, const std::string& program) {
  if (request.in_place) refuse("not a folder");
  Image image(request.old);
  if (!image.tar.empty() && !request.unpacks) refuse("this is a tar archive; unpack it, and name the folder");
  ArchiveTree tree(image);
  if (request.unpacks) return unpack_for_lab(tree, request);
  replace_shell(tree, request, program, [&](const Changes& changes) {
    tree.apply(changes);
    // An image may hold keys, so the copy is no more readable than the original.
    write_new_file(request.copy, image.to_bytes(),
                   fs::status(request.old).permissions() & static_cast<fs::perms>(0666));
  });
}

void run(const Request& request) {
  if (!request.in_place) {
    const std::string name = request.copy;
    if (fs::exists(fs::symlink_status(request.copy)))
      refuse("{}: exists already, and no file is overwritten", name);
    if (!fs::is_directory(fs::absolute(request.copy).parent_path()))
      refuse("{}: its folder does not exist", name);
    if (fs::is_directory(request.old) && *fs::weakly_canonical(fs::absolute(request.copy))
                                                 .lexically_relative(fs::canonical(request.old))
                                                 .begin() != "..")
      refuse("{}: lies inside {}, which is never changed", name, request.old.native());
  }
  const std::string program = request.unpacks || request.in_place ? "" : read_shell(request.shell);
  try {
    fs::is_directory(request.old) ? work_on_folder(request, program) : work_on_file(request, program);
  } catch (const Refusal& refusal) {
    refuse("{}: {}", request.old.native(), refusal.what());
  }
  if (std::fflush(stdout) != 0) complain("warning: the report could not be written");
}

}  // namespace
}  // namespace simi::initramfs

int main(int argc, char** argv) {
  using simi::initramfs::complain;
  try {
    simi::initramfs::run(simi::initramfs::parse({argv + 1, argv + argc}));
    return 0;
  } catch (const simi::command_line::UsageError& error) {
    complain(std::string(error.what()) + "; see simi-initramfs --help");
    return 2;
  } catch (const std::filesystem::filesystem_error& error) {
    complain(error.path1().native() + ": " + error.code().message());
  } catch (const std::exception& error) {
    complain(error.what());
  }
  simi::liveness::die_if_signalled();
  return 1;
}
