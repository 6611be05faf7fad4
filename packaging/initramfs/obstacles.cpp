#include "packaging/initramfs/obstacles.h"

#include <fmt/core.h>

#include "script_reader/first_line.h"
#include "script_reader/programs.h"
#include "script_reader/text.h"

namespace simi::initramfs {

Obstacles obstacles_to(const Swap& swap) {
  // A file that is read shares its functions and variables with the others.
  std::set<std::string> defined;
  for (const ShellScript& script : swap.scripts) {
    defined.insert(script.usage.functions.begin(), script.usage.functions.end());
    if (script.is_read) defined.insert(script.usage.variables.begin(), script.usage.variables.end());
  }
  const bool was_larger = reader::shell_in(swap.old_shell) == "bash";
  Obstacles obstacles;
  for (const auto& [found, is_read, usage] : swap.scripts) {
    const auto note = [&, &path = found->path](std::size_t line, std::string_view message) {
      obstacles.messages.push_back(fmt::format("{}: line {}: {}", path, line, message));
    };
    // A binary file may be named like a script.
    if (!found->error.empty() && (is_read || !found->is_binary)) {
      obstacles.messages.push_back(fmt::format("{}: {}", found->path, found->error));
      ++obstacles.unparsed;
    } else if (usage.error && !usage.unreached.is_never_parsed(usage.error->offset)) {
      note(usage.error->line,
           usage.error->message +
               (found->text.find("\r\n") != std::string::npos ? "; it has CRLF line ends" : ""));
      ++obstacles.unparsed;
    } else if (is_read) {
      const bool is_for_bash = was_larger || reader::language_of(found->text) == reader::Language::kLarger;
      const std::size_t before = obstacles.messages.size();
      reader::Locator locator(found->text);
      for (const reader::Use& use : usage.uses) {
        if (!usage.is_lacking(use, is_for_bash) || defined.contains(use.name)) continue;
        note(locator.at(use.offset).line,
             fmt::format("simi lacks {}: {}", use.name, reader::excerpt_at(found->text, use.offset)));
      }
      obstacles.lacking += obstacles.messages.size() > before ? 1 : 0;
    }
  }
  return obstacles;
}

}  // namespace simi::initramfs
