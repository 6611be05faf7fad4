#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/run.h"
#include "shell/utilities/sed_script.h"

namespace simi::utilities {
namespace {

using enum SedAddress::Kind;

// A command costs a step, and one more for every so many bytes in the spaces. This ends endless loops too.
constexpr size_t kMostSteps = 100000;
constexpr size_t kBytesInStep = 64;

class SedMachine {
 public:
  SedMachine(const SedScript& script, std::string_view input, bool is_quiet, Buffer& output)
      : script_(script), rest_(input), is_quiet_(is_quiet), output_(output), ranges_(script.size()) {}

  Result<bool> run() {
    // Programs keep a missing last newline missing, but differ once lines are moved, joined or repeated.
    const bool lacks_newline = !rest_.empty() && !rest_.ends_with('\n');
    const auto moves_lines = [](const auto& command) { return contains("aciDgGhHnNpPx=", command->letter); };
    if (lacks_newline && std::any_of(script_.begin(), script_.end(), moves_lines)) return kForProgram;

    size_t size_before = 0;
    while (!has_quit_ && !rest_.empty()) {
      pattern_space_ = read_line();
      replaced_ = Replaced::kNo;
      size_before = output_.size();
      SIMI_TRY(cycle());
    }
    if (lacks_newline && rest_.empty() && output_.size() > size_before) {
      if (has_quit_ || pattern_space_.empty()) return kForProgram;
      output_.set_size(output_.size() - 1);
    }
    return !rest_.empty();
  }

 private:
  // Whether `t` branches. Programs differ in whether a line that is read within a cycle resets it.
  enum class Replaced : uint8_t { kNo, kYes, kDoubtful };

  struct Range {
    bool is_open;
    bool was_entered;
    size_t last_seen;  // The line on which it was last tested.
  };

  std::string_view read_line() {
    output_.append(appended_);
    appended_.clear();
    ++line_;
    if (replaced_ == Replaced::kYes) replaced_ = Replaced::kDoubtful;
    return take_until(rest_, '\n');
  }

  void print(std::string_view text) {
    output_.append(text);
    output_.push_back('\n');
  }

  Result<> cycle() {
    prints_at_end_ = !is_quiet_;
    for (next_ = 0; next_ < script_.size();) {
      steps_ += 1 + (pattern_space_.size() + hold_space_.size()) / kBytesInStep;
      if (steps_ > kMostSteps || output_.size() + appended_.size() > kLargestOutput) return kForProgram;
      const SedCommand& command = *script_[next_];
      const Result<bool> is_selected = selects(command, ranges_[next_++]);
      SIMI_TRY(is_selected);
      if (*is_selected != command.is_negated) {
        SIMI_TRY(execute(command));
      } else if (command.letter == '{') {
        next_ = command.target;
      }
    }
    if (prints_at_end_) print(pattern_space_);
    output_.append(appended_);
    appended_.clear();
    return {};
  }

  Result<bool> matches(const SedAddress& address) {
    if (address.kind != kPattern) return address.kind == kLine ? line_ == address.line : rest_.empty();
    return address.pattern->search(pattern_space_, 0, nullptr, effort_);
  }

  Result<bool> selects(const SedCommand& command, Range& range) {
    if (command.first.kind == kNone) return true;
    if (command.first.pattern || command.last.pattern) last_pattern_ = nullptr;
    if (command.last.kind == kNone) {
      Result<bool> is_here = matches(command.first);
      if (is_here.value_or(false) && command.first.pattern) last_pattern_ = command.first.pattern.get();
      return is_here;
    }
    // Programs differ where a range sees a line twice, or never sees the one that it names.
    const SedAddress& awaited = range.is_open ? command.last : command.first;
    const bool has_missed =
        awaited.kind == kLine && line_ > awaited.line && (range.is_open || !range.was_entered);
    if (has_missed || std::exchange(range.last_seen, line_) == line_) return kForProgram;
    Result<bool> is_here = matches(awaited);
    SIMI_TRY(is_here);
    if (range.is_open) {
      range.is_open = !*is_here;
      return true;
    }
    range.was_entered |= *is_here;
    range.is_open = *is_here && !(command.last.kind == kLine && command.last.line <= line_);
    return is_here;
  }

  void end_cycle(bool prints) {
    prints_at_end_ = prints_at_end_ && prints;
    next_ = script_.size();
  }

  Result<> execute(const SedCommand& command) {
    const size_t newline = contains("DP", command.letter) ? pattern_space_.find('\n') : std::string::npos;
    switch (command.letter) {
      case 'a':
        appended_ += join({command.text, "\n"});
        break;
      case 'b':
        next_ = command.target;
        break;
      case 'c':
        if (command.is_negated) return kForProgram;
        print(command.text);
        end_cycle(false);
        break;
      case 'D':
        if (newline == std::string::npos) {
          end_cycle(false);
          break;
        }
        // busybox counts a line when it starts again.
        if (!appended_.empty() || uses_line_numbers_) return kForProgram;
        pattern_space_.erase(0, newline + 1);
        if (replaced_ == Replaced::kYes) replaced_ = Replaced::kDoubtful;
        next_ = 0;
        break;
      case 'd':
        end_cycle(false);
        break;
      case 'G':
        pattern_space_ += join({"\n", hold_space_});
        break;
      case 'g':
        pattern_space_ = hold_space_;
        break;
      case 'H':
        hold_space_ += join({"\n", pattern_space_});
        break;
      case 'h':
        hold_space_ = pattern_space_;
        break;
      case 'i':
        print(command.text);
        break;
      case 'N':
        // At the end of the input, GNU prints the pattern space and POSIX does not.
        if ((rest_.empty() && !is_quiet_) || !appended_.empty()) return kForProgram;
        if (rest_.empty()) end_cycle(false);
        if (!rest_.empty()) pattern_space_ += join({"\n", read_line()});
        break;
      case 'n':
        if (!appended_.empty()) return kForProgram;
        if (rest_.empty()) {
          end_cycle(true);
          break;
        }
        if (!is_quiet_) print(pattern_space_);
        pattern_space_ = read_line();
        break;
      case 'P':
      case 'p':
        print(std::string_view(pattern_space_).substr(0, newline));
        break;
      case 'q':
        has_quit_ = true;
        end_cycle(true);
        break;
      case 's':
        return substitute(command);
      case 't':
        if (replaced_ == Replaced::kDoubtful) return kForProgram;
        if (std::exchange(replaced_, Replaced::kNo) == Replaced::kYes) next_ = command.target;
        break;
      case 'x':
        pattern_space_.swap(hold_space_);
        break;
      case 'y':
        for (char& c : pattern_space_) c = command.text[static_cast<size_t>(c)];
        break;
      case '=':
        print(Decimal(static_cast<int64_t>(line_)));
        break;
      default:  // Braces and labels.
        break;
    }
    return {};
  }

  Result<> substitute(const SedCommand& command) {
    if (command.pattern) last_pattern_ = command.pattern.get();
    if (!last_pattern_) return kForProgram;
    const RegexFacts& facts = last_pattern_->facts();
    if (command.highest_group > (facts.is_ambiguous ? 0 : facts.groups)) return kForProgram;
    // busybox lets `^` match again while it counts.
    if (command.occurrence > 1 && facts.anchors_start) return kForProgram;
    const CString text = pattern_space_;
    const bool goes_on = command.is_global || command.occurrence > 1;
    std::string result;
    size_t copied = 0;
    size_t count = 0;
    size_t from = 0;
    while (count == 0 || (goes_on && from < text.size())) {
      const Result<bool> found = last_pattern_->search(text, from, &groups_, effort_);
      SIMI_TRY(found);
      if (!*found) break;
      // Programs differ in which empty matches count, and so in where the next one may begin.
      if ((goes_on && groups_[0].empty()) || result.size() > kLargestOutput) return kForProgram;
      const size_t begin = groups_[0].data() - text.data();
      from = begin + groups_[0].size();
      if (++count < command.occurrence) continue;
      result += slice(text, std::exchange(copied, from), begin);
      for (std::string_view rest = command.text; !rest.empty();) {
        result += take_until(rest, SedCommand::kGroupMark);
        if (rest.empty()) break;
        result += groups_[digit_value(rest[0])];
        rest.remove_prefix(1);
        if (result.size() > kLargestOutput) return kForProgram;
      }
      if (!command.is_global) break;
    }
    // Programs differ in whether an empty match at the end counts.
    if (count > 0 && count < command.occurrence && from == text.size()) return kForProgram;
    if (count < command.occurrence) return {};
    result += text.from(copied);
    pattern_space_.swap(result);
    replaced_ = Replaced::kYes;
    if (command.prints) print(pattern_space_);
    return {};
  }

  const SedScript& script_;
  std::string_view rest_;
  const bool is_quiet_;
  Buffer& output_;
  const bool uses_line_numbers_ = std::any_of(script_.begin(), script_.end(), [](const auto& command) {
    return command->first.kind == kLine || command->last.kind == kLine || command->letter == '=';
  });
  List<Range> ranges_;  // One for each command.
  std::string pattern_space_;
  std::string hold_space_;
  std::string appended_;  // By `a`, for the end of the cycle.
  // What an empty expression stands for. Programs differ after a range, or an address that did not match.
  Regex* last_pattern_ = nullptr;
  size_t line_ = 0;
  size_t next_ = 0;  // The index of the command to run.
  size_t steps_ = 0;
  RegexGroups groups_;
  Effort effort_;
  Replaced replaced_ = Replaced::kNo;
  bool prints_at_end_ = false;
  bool has_quit_ = false;
};

}  // namespace

Result<bool> run_sed_script(const SedScript& script, std::string_view input, bool is_quiet, Buffer& output) {
  return SedMachine(script, input, is_quiet, output).run();
}

}  // namespace simi::utilities
