#include "difftest/survey/swap_check.h"

#include <re2/re2.h>

#include <algorithm>

#include "difftest/survey/calls.h"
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

SwapCheck::SwapCheck(std::string_view old_shell, const reader::FileTree* root, const Definitions& definitions)
    : sh_(old_shell), root_(root), definitions_(definitions), search_path_(reader::kUsualPath) {
  search_path_.insert(search_path_.end(), definitions.folders.begin(), definitions.folders.end());
  // The swap adds links for these.
  const std::string shell = root != nullptr ? root->content_of("/bin/sh") : "";
  if (reader::runs_applets_without_links(shell) == false) return;
  for (const std::string_view applet : reader::applets_of(shell)) missing_.emplace(applet, false);
}

void SwapCheck::add(std::vector<Hit>& hits, std::string_view difference, std::size_t offset,
                    std::string_view name) const {
  for (const Difference& row : kDifferences) {
    if (row.name == difference && row.explanation.old_shell == old_shell_)
      return hits.push_back(
          {offset, "differs", std::string(name.empty() ? difference : name), row.explanation});
  }
}

void SwapCheck::add_uses(std::vector<Hit>& hits, std::string_view script, const reader::Usage& usage,
                         bool is_read, bool is_for_bash) const {
  for (const reader::Use& use : usage.uses) {
    if ((usage.shares_functions || is_read) &&
        (definitions_.functions.contains(use.name) || definitions_.variables.contains(use.name)))
      continue;
    // dash hands on the script's own parameters, which are often just those.
    const bool passes_own =
        use.name == ". with arguments" &&
        (script.substr(use.offset).starts_with("\"$@\"") || script.substr(use.offset).starts_with("\"$1\""));
    if (old_shell_ == "dash" && !passes_own) add(hits, difference_from_dash(use), use.offset, use.name);
    if (!usage.is_lacking(use, is_for_bash)) continue;
    if (old_shell_ == "bash") {
      add(hits, "bash-feature", use.offset, use.name);
    } else if (is_read) {
      // As simi-initramfs refuses it.
      hits.push_back({use.offset,
                      "not in simi",
                      use.name,
                      {old_shell_, "lacks it too", "lacks it",
                       "write it in POSIX: this file is read by sh, whatever its first line"}});
    }
  }
}

bool SwapCheck::is_missing(const std::string& command) {
  // What lies there is made or mounted while the system runs.
  static const RE2 kElsewhere(R"([^/]+/.*|/(dev|mnt|new_?root|proc|root|run|sys|sysroot|tmp|var/run)/.*)",
                              RE2::Latin1);
  const auto [known, is_new] = missing_.try_emplace(command);
  if (is_new && !RE2::FullMatch(command, kElsewhere))
    known->second =
        root_->find_command(command, command.starts_with('/') ? std::vector<std::string>{"/"} : search_path_)
            .empty();
  return known->second;
}

std::vector<Hit> SwapCheck::hits_in(std::string_view script, bool is_read) {
  const std::optional<reader::Interpreter> line = reader::interpreter_of(script);
  const bool asks_for_busybox = line && reader::last_name(line->program) == "busybox" && !is_read;
  old_shell_ = asks_for_busybox || (!is_read && reader::last_name(reader::intended_program(script)) == "ash")
                   ? "ash"
                   : sh_;
  std::vector<Hit> hits;
  Calls calls;
  const std::string flags = reader::shell_argument_of(script);
  const reader::Usage usage =
      reader::usage_of(script, [&](const Script& code, std::string_view text, const reader::Origin& origin) {
        const ScriptFacts facts(code);
        std::vector<Sign> signs;
        find_signs_in_commands(code, text, facts, signs);
        find_signs_in_flow(
            code, facts, origin.depth == 0 && flags.starts_with('-') && flags.find('e') != std::string::npos,
            signs);
        for (const auto [name, offset] : signs) add(hits, name, origin.in_script(offset));
        calls.add_those_in(code, facts, origin);
      });
  add_uses(hits, script, usage, is_read,
           old_shell_ == "bash" || reader::language_of(script) == reader::Language::kLarger);
  if (script.starts_with(kByteOrderMark)) add(hits, "byte-order-mark", 0);

  if (asks_for_busybox) calls.busybox_shells.push_back(0);
  for (const std::size_t offset : calls.busybox_shells)
    hits.push_back({offset, "stays in ash", "busybox-shell", kBusyboxShell});
  const bool shares_functions =
      usage.shares_functions || is_read || flags.starts_with('/') ||
      is_listed("openrc-run runscript", reader::last_name(reader::intended_program(script)));
  for (const auto& [command, offset] : calls.programs) {
    const bool is_function = (shares_functions ? definitions_.functions : usage.functions).contains(command);
    if (root_ != nullptr && !is_function &&
        !calls.looked_for.contains(std::string(reader::last_name(command))) && is_missing(command))
      hits.push_back({offset, "missing command", command, kMissingCommand});
  }

  std::erase_if(hits, [&](const Hit& hit) { return usage.unreached.holds(hit.offset); });
  // Syntax that simi cannot parse stops it wherever it stands, also in a branch that is not taken.
  const std::optional<SyntaxError>& error = usage.stop ? usage.stop : usage.error;
  const auto is_named = [&](const Hit& hit) {
    return hit.offset <= error->offset && script.find('\n', hit.offset) >= error->offset - 1;
  };
  if (error && !usage.unreached.is_never_parsed(error->offset) &&
      (usage.stop || std::ranges::none_of(hits, is_named)))
    hits.push_back({error->offset, usage.stop ? kUnchecked : "does not parse", error->message});
  return hits;
}

}  // namespace simi::difftest::survey
