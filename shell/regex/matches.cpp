#include "shell/regex/matches.h"

#include <algorithm>
#include <cerrno>

#include "shell/regex/automaton.h"
#include "shell/regex/backtracking.h"
#include "shell/regex/reader.h"

namespace simi::regex {

[[gnu::noinline]] Result<bool> matches(std::string_view expression, std::string_view text, bool utf8,
                                       uint64_t steps) {
  // As much as an expression of a few hundred states can need.
  constexpr uint64_t kStepsForByte = 1000;
  const Encoding encoding = utf8 ? Encoding::kUtf8 : Encoding::kBytes;
  Arena arena;
  Parts parts;
  Facts facts{};
  SIMI_TRY(read(expression, {.is_extended = true, .encoding = encoding}, arena, parts, facts));
  Automaton automaton;
  SIMI_TRY(automaton.assign(std::move(parts), facts, encoding));
  Effort effort(std::min<uint64_t>(steps + kStepsForByte * text.size(), SIZE_MAX / 2), ETIMEDOUT);
  Result<bool> found = automaton.search(text, 0, nullptr, effort);
  if (found && *found && facts.referenced_groups != 0) {
    found = search_by_backtracking(automaton.states(), text, utf8, facts, effort);
  }
  return found ? found : error("the regular expression needs too much time or memory for this text");
}

}  // namespace simi::regex
