// The matcher for a regular expression with back-references, where what a way can match depends on how it
// came. It tries the ways through an automaton's states one by one, and remembers some of the choices that
// it has made, so that it seldom takes exponential time.
#pragma once

#include <span>
#include <string_view>

#include "shell/regex/automaton.h"

namespace simi::regex {

// The error is ENOMEM if there are more than a million things to go back to.
Result<bool> search_by_backtracking(std::span<const Automaton::State> states, std::string_view text,
                                    bool utf8, const Facts& facts, Effort& effort);

}  // namespace simi::regex
