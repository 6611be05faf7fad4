#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/cache.h"
#include "shell/utilities/options.h"
#include "shell/utilities/regex.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

using Patterns = std::vector<std::unique_ptr<Regex>>;

// Each line of `list` is a pattern.
Result<Patterns*> compile(std::string_view list, RegexDialect dialect) {
  const char code = dialect.code();
  return Cache<Patterns>::get(join({{&code, 1}, list}), [&](Patterns& patterns) -> Result<> {
    constexpr size_t kMostPatterns = 32;
    for (std::string_view rest = list; !rest.empty();) {
      if (patterns.size() == kMostPatterns) return kForProgram;
      SIMI_TRY(patterns.emplace_back(std::make_unique<Regex>())->assign(take_until(rest, '\n'), dialect));
    }
    return {};
  });
}

class Search {
 public:
  Search(Run& run, const OptionList& options, Patterns& patterns, bool names_files)
      : run_(run), options_(options), patterns_(patterns), names_files_(names_files) {
    if (!clue_.empty()) run.largest_input = kLargestQuickInput;
  }

  // Returns whether a line was selected.
  Result<bool> in_file(CString name) {
    Result<std::string_view> text = run_.read(name);
    SIMI_TRY(text);
    // Without the clue it does not matter what the locale takes the bytes for.
    if (text->find(clue_) != kNone && !is_ascii_text(*text)) return kForProgram;
    const std::string prefix = names_files_ ? join({name, ":"}) : "";
    const bool counts = options_.has('c');
    const bool is_quiet = options_.has('q');
    int64_t selected = 0;
    for (number_ = 1; skip_to_clue(*text); ++number_) {
      const std::string_view line = take_until(*text, '\n');
      const Result<bool> matched = matches(line);
      SIMI_TRY(matched);
      if (*matched == inverts_) continue;
      ++selected;
      if (is_quiet) return true;
      if (counts) continue;
      run_.output.append(prefix);
      if (numbers_lines_) run_.output.append(join({Decimal(number_), ":"}));
      run_.write_line(line);
      if (run_.output.size() > kLargestOutput) return kForProgram;
    }
    if (counts) run_.write_line(join({prefix, Decimal(selected)}));
    return selected > 0;
  }

 private:
  static constexpr size_t kNone = std::string_view::npos;

  // Passes over the lines that cannot be selected, and returns whether one is left.
  bool skip_to_clue(std::string_view& text) {
    const size_t found = clue_.empty() ? 0 : text.find(clue_);
    if (found == kNone) return false;
    const std::string_view skipped = slice(text, 0, slice(text, 0, found).rfind('\n') + 1);
    if (numbers_lines_) number_ += std::count(skipped.begin(), skipped.end(), '\n');
    text.remove_prefix(skipped.size());
    return !text.empty();
  }

  // Programs may differ on where they look next after a match that is only part of a word.
  Result<bool> has_word(std::string_view line) {
    Regex& word = *patterns_[0];
    Result<bool> found = word.search(line, 0, &groups_, effort_);
    if (!found || !*found) return found;
    const size_t start = groups_[0].data() - line.data();
    const size_t end = start + groups_[0].size();
    if ((start == 0 || !is_name_char(line[start - 1])) && (end == line.size() || !is_name_char(line[end])))
      return true;
    const Result<bool> again = word.search(line, start + 1, nullptr, effort_);
    return again && *again ? kForProgram : again;
  }

  Result<bool> matches(std::string_view line) {
    if (wants_word_) return has_word(line);
    for (const std::unique_ptr<Regex>& pattern : patterns_) {
      const Result<bool> found = pattern->search(line, 0, is_whole_ ? &groups_ : nullptr, effort_);
      if (!found || (*found && (!is_whole_ || groups_[0].size() == line.size()))) return found;
    }
    return false;
  }

  Run& run_;
  const OptionList& options_;
  Patterns& patterns_;
  const bool names_files_;
  const bool is_whole_ = options_.has('x');
  const bool wants_word_ = options_.has('w');
  const bool inverts_ = options_.has('v');
  const bool numbers_lines_ = options_.has('n');
  // What every selected line holds.
  const std::string_view clue_ = patterns_.size() == 1 && !inverts_ ? patterns_[0]->clue() : "";
  int64_t number_ = 0;  // Of the line in hand, if they are numbered.
  RegexGroups groups_;
  Effort effort_;
};

}  // namespace

Decision grep(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "EFce:hinqsvwx"));
  Arguments operands = options.operands;
  std::string list;
  for (const OptionList::Option& option : options.given) {
    if (option.letter == 'e') list += join({option.value, "\n"});
  }
  if (list.empty() && !operands.empty()) list = join({std::exchange(operands, operands.subspan(1))[0], "\n"});
  if (list.empty() || (options.has('E') && options.has('F')) || (options.has('c') && options.has('q'))) {
    return kForProgram;
  }
  // Only for one plain word.
  if (options.has('w') &&
      (options.has('x') || list.size() == 1 || !std::all_of(list.begin(), list.end() - 1, is_name_char))) {
    return kForProgram;
  }
  const Result<Patterns*> patterns =
      compile(list, {options.has('E'), options.has('F'), options.has('i'), run.gateway.has_plain_locale});
  SIMI_TRY(patterns);
  // A busybox has its C library's matcher, and musl's is wrong for some alternatives.
  for (const std::unique_ptr<Regex>& pattern : **patterns) {
    if (run.is_busybox && pattern->facts().is_ambiguous) return depends_on_build();
  }

  Search search(run, options, **patterns, operands.size() > 1 && !options.has('h'));
  bool has_selected = false;
  for (const CString input : Run::inputs(operands)) {
    if (input == "-" && operands.size() > 1) return kForProgram;
    const Result<bool> selected = search.in_file(input);
    SIMI_TRY(selected);
    has_selected = has_selected || *selected;
    if (has_selected && options.has('q')) {
      SIMI_TRY(run.stop_early());
      break;
    }
  }
  return run.print(has_selected ? 0 : 1);
}

}  // namespace simi::utilities
