#include "difftest/survey/swap_check.h"

#include <re2/re2.h>

#include <algorithm>

#include "difftest/survey/signs.h"
#include "script_reader/first_line.h"
#include "script_reader/programs.h"
#include "shell/syntax/source.h"

namespace simi::difftest::survey {
namespace {

using reader::Category;
using reader::is_listed;

struct Difference {
  std::string_view name;
  Explanation explanation;
};

// Made from differences.toml.
constexpr Difference kDifferences[] = {
#include "difftest/survey/differences.h"
};

constexpr Explanation kBusyboxShell = {"before", "runs in ash",
                                       "stays in ash, and fails once ash is taken out of busybox", "/bin/sh"};
constexpr Explanation kMissingCommand = {"before", "not in the image", "not found",
                                         "add it, or look for it first with `command -v`"};

// The row for an extension or a newer part of POSIX, when the old shell is dash. Empty if dash has it too, or
// if it has a sign of its own.
std::string_view difference_from_dash(const reader::Use& use) {
  static const RE2 kShared(
      R"(local.*|chdir|echo .*|read -p|\[\^\.\.\.\]|(\[|test) -[kOG]|printf \\e|ulimit -[lmr]|trap ([^Ss].*|[Ss][^Ii].*))");
  if (use.name == "&>file") return "both-outputs";
  if (use.category == Category::kConstruct)
    return use.name == "$'...'" || use.name == "set pipefail" ? "newer-posix" : "";
  return use.category == Category::kExtension &&
                 (use.name == "trap ERR" || !RE2::FullMatch(use.name, kShared))
             ? "ash-extension"
             : "";
}

}  // namespace

void Definitions::add(const reader::Usage& usage, bool is_read) {
  functions.insert(usage.functions.begin(), usage.functions.end());
  if (is_read) variables.insert(usage.variables.begin(), usage.variables.end());
  folders.merge(usage.search_folders());
}

ImageCommands::ImageCommands(const reader::FileTree& root, const Definitions& definitions)
    : root_(root), search_path_(reader::kUsualPath) {
  search_path_.insert(search_path_.end(), definitions.folders.begin(), definitions.folders.end());
  // The swap adds links for these.
  const std::string shell = root.content_of("/bin/sh");
  if (reader::runs_applets_without_links(shell) == false) return;
  for (const std::string_view applet : reader::applets_of(shell)) lacking_.emplace(applet, false);
}

bool ImageCommands::lacks(const std::string& command) {
  // What lies there is made or mounted while the system runs.
  static const RE2 kElsewhere(R"([^/]+/.*|/(dev|mnt|new_?root|proc|root|run|sys|sysroot|tmp|var/run)/.*)",
                              RE2::Latin1);
  const auto [known, is_new] = lacking_.try_emplace(command);
  if (is_new && !RE2::FullMatch(command, kElsewhere))
    known->second =
        root_.find_command(command, command.starts_with('/') ? std::vector<std::string>{"/"} : search_path_)
            .empty();
  return known->second;
}

SwapCheck::SwapCheck(std::string script, std::string_view sh, bool is_read)
    : script_(std::move(script)), old_shell_(sh), is_read_(is_read) {
  const std::optional<reader::Interpreter> line = is_read ? std::nullopt : reader::interpreter_of(script_);
  if (line && reader::last_name(line->program) == "busybox") calls_.busybox_shells.push_back(0);
  if (line &&
      (!calls_.busybox_shells.empty() || reader::last_name(reader::intended_program(script_)) == "ash"))
    old_shell_ = "ash";
  if (script_.starts_with(kByteOrderMark)) add("byte-order-mark", 0);
  const std::string flags = reader::shell_argument_of(script_);
  const bool has_errexit = flags.starts_with('-') && flags.find('e') != std::string::npos;
  usage_ =
      reader::usage_of(script_, [&](const Script& code, std::string_view text, const reader::Origin& origin) {
        const ScriptFacts facts(code);
        std::vector<Sign> signs;
        find_signs_in_commands(code, text, facts, signs);
        find_signs_in_flow(code, facts, has_errexit && origin.depth == 0, signs);
        for (const auto [name, offset] : signs) add(name, origin.in_script(offset));
        calls_.add_those_in(code, facts, origin);
      });
}

void SwapCheck::add(std::string_view difference, std::size_t offset, std::string_view name) {
  for (const Difference& row : kDifferences) {
    if (row.name == difference && row.explanation.old_shell == old_shell_)
      return hits_.push_back(
          {offset, "differs", std::string(name.empty() ? difference : name), row.explanation});
  }
}

void SwapCheck::add_use(const reader::Use& use, bool is_for_bash) {
  // dash hands on the script's own parameters, which are often just those.
  const bool passes_own = use.name == ". with arguments" &&
                          is_listed(R"("$@" "$1")", std::string_view(script_).substr(use.offset, 4));
  if (const std::string_view row = old_shell_ == "dash" && !passes_own ? difference_from_dash(use) : "";
      !row.empty())
    add(row, use.offset, use.name);
  if (!usage_.is_lacking(use, is_for_bash)) return;
  if (old_shell_ == "bash") return add("bash-feature", use.offset, use.name);
  // As simi-initramfs refuses it.
  if (is_read_)
    hits_.push_back({use.offset,
                     "not in simi",
                     use.name,
                     {old_shell_, "lacks it too", "lacks it",
                      "write it in POSIX: this file is read by sh, whatever its first line"}});
}

// Syntax that simi cannot parse stops it wherever it stands, also in a branch that is not taken.
void SwapCheck::add_syntax_error() {
  if (!usage_.error || usage_.unreached.is_never_parsed(usage_.error->offset)) return;
  const std::size_t error = usage_.error->offset;
  const std::size_t line = script_.rfind('\n', error - std::min<std::size_t>(error, 2)) + 1;
  const bool is_named =
      std::ranges::any_of(hits_, [&](const Hit& hit) { return hit.offset >= line && hit.offset <= error; });
  const bool is_stop = usage_.stop && usage_.stop->offset == error;
  if (!is_named && !is_stop) hits_.push_back({error, "does not parse", usage_.error->message});
  if (usage_.stop) hits_.push_back({usage_.stop->offset, kUnchecked, usage_.stop->message});
}

std::vector<Hit> SwapCheck::judge(const Definitions& definitions, ImageCommands* image) && {
  const bool shares_names =
      usage_.shares_functions || is_read_ || reader::shell_argument_of(script_).starts_with('/') ||
      is_listed("openrc-run runscript", reader::last_name(reader::intended_program(script_)));
  const bool is_for_bash = old_shell_ == "bash" || reader::language_of(script_) == reader::Language::kLarger;
  for (const reader::Use& use : usage_.uses) {
    if (use.category == Category::kConstruct || !shares_names ||
        !(definitions.functions.contains(use.name) || definitions.variables.contains(use.name)))
      add_use(use, is_for_bash);
  }
  for (const std::size_t offset : calls_.busybox_shells)
    hits_.push_back({offset, "stays in ash", "busybox-shell", kBusyboxShell});
  for (const auto& [command, offset] : calls_.programs) {
    if (image == nullptr || (shares_names ? definitions.functions : usage_.functions).contains(command))
      continue;
    if (calls_.looked_for.contains(std::string(reader::last_name(command))) || !image->lacks(command))
      continue;
    const auto passes_it_by = [&, at = offset](const Calls::Branch& branch) {
      return at >= branch.begin && at < branch.end && !definitions.functions.contains(branch.command) &&
             image->lacks(branch.command) == branch.needs_it;
    };
    if (std::ranges::none_of(calls_.branches, passes_it_by))
      hits_.push_back({offset, "missing command", command, kMissingCommand});
  }
  std::erase_if(hits_, [&](const Hit& hit) { return usage_.unreached.holds(hit.offset); });
  add_syntax_error();
  return std::move(hits_);
}

}  // namespace simi::difftest::survey
