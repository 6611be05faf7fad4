#include "difftest/boot/shells_used.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

constexpr std::string_view kShells[] = {"ash",  "bash", "dash", "hush", "ksh", "ksh93",
                                        "mksh", "posh", "sh",   "yash", "zsh"};

// A login shell's has a dash in front.
std::string name_of_program(const std::string& word) {
  const std::string name = word.substr(word.rfind('/') + 1);
  return name.substr(name.starts_with('-') ? 1 : 0);
}

struct Work {
  std::string script;  // Or the text for -c. Empty for standard input.
  bool is_text = false;
};

Work work_of(std::span<const std::string> words) {
  Work work;
  for (bool takes_name = false; const std::string& word : words) {
    if (std::exchange(takes_name, false)) continue;
    if (!word.starts_with('-') && !word.starts_with('+')) return {word, work.is_text};
    if (word.starts_with("--")) continue;
    if (word.find('s') != std::string::npos) break;
    work.is_text |= word.find('c') != std::string::npos;
    takes_name = word.ends_with('o');
  }
  return {};
}

std::string listed(const std::set<std::string>& names, std::size_t most) {
  const std::vector<std::string> first(names.begin(), std::next(names.begin(), std::min(names.size(), most)));
  return printable(fmt::format("{}{}", fmt::join(first, ", "),
                               names.size() > most ? fmt::format(" and {} more", names.size() - most) : ""));
}

}  // namespace

ShellsUsed::ShellsUsed(const std::vector<ShellStart>& starts) {
  constexpr std::size_t kEnoughOfText = 40;
  for (const ShellStart& start : starts) {
    std::span<const std::string> words = start.arguments;
    if (words.size() > 1 && name_of_program(words[0]).starts_with("busybox")) words = words.subspan(1);
    if (words.empty() || (!start.is_simi && std::ranges::count(kShells, name_of_program(words[0])) == 0))
      continue;
    const Work work = work_of(words.subspan(1));
    const bool is_script = !work.is_text && !work.script.empty();
    if (start.is_simi) {
      if (is_script) simis_scripts_.insert(work.script);
      simis_commands_ += work.is_text;
      continue;
    }
    has_other_script_ |= is_script;
    others_.insert(fmt::format("{} ({})",
                               is_script      ? work.script
                               : work.is_text ? "-c " + quote_word(work.script.substr(0, kEnoughOfText))
                                              : "a prompt or standard input",
                               name_of_program(start.program)));
  }
}

bool ShellsUsed::proves_simi() const {
  return !simis_scripts_.empty() || (simis_commands_ > 0 && !has_other_script_);
}

std::vector<std::string> ShellsUsed::notes() const {
  std::string ours = "simi ran " + counted(simis_scripts_.size(), "script");
  if (!simis_scripts_.empty()) ours += " (" + listed(simis_scripts_, 8) + ')';
  if (simis_commands_ > 0) ours += fmt::format(" and {} given with -c", counted(simis_commands_, "command"));
  if (others_.empty()) return {ours + "; no other shell ran"};
  return {ours, "still ran in another shell: " + listed(others_, 200)};
}

}  // namespace simi::difftest
