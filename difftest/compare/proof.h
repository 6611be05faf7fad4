// What an agreement proves. Two shells that both stop on a script's first line agree, and prove nothing.
#pragma once

#include <functional>
#include <string>

#include "difftest/cases/case.h"
#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// Further runs of the case under the control, which are made only where they are needed.
struct Inquiry {
  std::function<Observation()> parse;    // With -n.
  std::function<Tree()> untouched_tree;  // With nothing started.
};

// Why the control's run of a case without an expectation is no evidence; empty if it is.
std::string doubt_about(const Case& test, const Observation& control, const Inquiry& inquiry);

// Whether a run left output, a change to the tree or a recorded call, and the case compares that.
bool has_left_something(const Case& test, const Observation& seen, const Inquiry& inquiry);

// Whether the shell was given the script. In an image it is the #! line that chooses the shell.
bool was_started_on(const Case& test, const Observation& seen);

// Such as "; its last message: 'cd: no such folder'", or nothing.
std::string last_message_of(const Observation& seen);

}  // namespace simi::difftest
