#include "difftest/compare/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "difftest/cases/text.h"
#include "difftest/compare/shell_messages.h"

namespace simi::difftest {
namespace {

constexpr int kStatusNotFound = 127;
constexpr std::size_t kLongestMessage = 300;

std::string_view content_of(const Tree& tree, const std::string& name) {
  const auto found = tree.find(name);
  return found == tree.end() ? std::string_view() : found->second.content;
}

// The script may have sent its errors to the console or a log. What a file said before the run does not
// count.
std::string reported_missing(const Case& test, const Observation& seen, const Inquiry& inquiry) {
  for (const std::string_view text : {seen.errors, seen.output}) {
    if (std::string missing = what_is_missing(text); !missing.empty()) return missing;
  }
  for (const auto& [name, entry] : seen.tree) {
    if (entry.type != FileType::kRegular || name == test.path()) continue;
    std::string missing = what_is_missing(entry.content);
    if (!missing.empty() && content_of(inquiry.untouched_tree(), name) != entry.content) return missing;
  }
  return {};
}

// An error after which the rest of the script did not run, or not as it was meant to.
std::string telling_error(const Case& test, const Observation& seen, const Inquiry& inquiry) {
  if (const std::string missing = reported_missing(test, seen, inquiry); !missing.empty())
    return missing + " is missing";
  if (seen.status == kStatusNotFound && !seen.errors.empty())
    return "it ended with status 127, as for a missing command";
  return seen.status != 0 && ends_in_syntax_error(seen.errors) ? "it stopped at a syntax error" : "";
}

}  // namespace

std::string doubt_about(const Case& test, const Observation& control, const Inquiry& inquiry) {
  const auto because = [](std::string_view reason, const Observation& seen) {
    return fmt::format("under the control {}{}", reason, last_message_of(seen));
  };
  if (const Observation parsed = inquiry.parse(); parsed.ending != Ending::kFinished || parsed.status != 0)
    return because("it does not parse to its end", parsed);
  if (const std::string error = test.policy.provokes_errors ? "" : telling_error(test, control, inquiry);
      !error.empty())
    return because(error, control);
  if (control.status != 0 && test.policy.must_succeed)
    return because(fmt::format("it ended in failure, with status {}", control.status), control);
  if (!has_left_something(test, control, inquiry)) {
    const std::string ending =
        control.status == 0 ? "" : fmt::format("ended with status {} and ", control.status);
    return because(fmt::format("it {}left no output and no change", ending), control);
  }
  return {};
}

bool has_left_something(const Case& test, const Observation& seen, const Inquiry& inquiry) {
  return (!seen.output.empty() && !test.policy.ignores.output) || seen.tree != inquiry.untouched_tree();
}

bool was_started_on(const Case& test, const Observation& seen) {
  const std::string word = ' ' + quote_word(test.path()) + ' ';
  return std::ranges::any_of(split_lines(seen.starts), [&](std::string_view start) {
    return fmt::format(" {} ", start).find(word) != std::string::npos;
  });
}

std::string last_message_of(const Observation& seen) {
  for (const std::string_view text : {std::string_view(seen.errors), content_of(seen.tree, "/dev/console")}) {
    const std::vector<std::string_view> lines = split_lines(text);
    const auto last =
        std::find_if(lines.rbegin(), lines.rend(), [](auto line) { return !trim(line).empty(); });
    if (last != lines.rend())
      return fmt::format("; its last message: {}", printable(trim(*last).substr(0, kLongestMessage)));
  }
  return {};
}

}  // namespace simi::difftest
