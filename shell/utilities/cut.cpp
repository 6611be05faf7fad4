#include <algorithm>
#include <climits>

#include "shell/base/text.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

// Counted from 1, both included.
struct Range {
  size_t first;
  size_t last;
};

// Only ranges that rise and do not overlap.
Result<> parse_list(std::string_view list, List<Range>& ranges) {
  if (list.empty() || list.ends_with(',')) return kForProgram;
  while (!list.empty()) {
    std::string_view end = take_until(list, ',');
    const bool has_dash = contains(end, '-');
    if (end == "-") return kForProgram;
    const std::string_view begin = take_until(end, '-');
    const size_t first = has_dash && begin.empty() ? 1 : parse_count(begin).value_or(0);
    const size_t last = !has_dash ? first : end.empty() ? INT_MAX : parse_count(end).value_or(0);
    if (first <= (ranges.empty() ? 0 : ranges.back().last) || last < first) return kForProgram;
    ranges.push_back({first, last});
  }
  return {};
}

void cut_bytes(std::string_view line, const List<Range>& ranges, Buffer& out) {
  for (const Range& range : ranges) {
    if (range.first <= line.size())
      out.append(slice(line, range.first - 1, std::min(range.last, line.size())));
  }
}

Result<> cut_fields(std::string_view line, const List<Range>& ranges, char delimiter, Buffer& out) {
  // busybox writes a delimiter for a later range that the line does not reach.
  const size_t fields = std::count(line.begin(), line.end(), delimiter) + 1;
  if (ranges.size() > 1 && ranges.back().first > fields) return kForProgram;
  auto range = ranges.begin();
  bool is_first = true;
  bool has_more = true;
  for (size_t number = 1; has_more && range != ranges.end(); ++number) {
    has_more = contains(line, delimiter);
    const std::string_view field = take_until(line, delimiter);
    if (number < range->first) continue;
    if (!std::exchange(is_first, false)) out.push_back(delimiter);
    out.append(field);
    if (number == range->last) ++range;
  }
  return {};
}

}  // namespace

Decision cut(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "b:c:d:f:s"));
  const bool by_fields = options.has('f');
  const OptionList::Option* const list = options.last(by_fields ? 'f' : options.has('b') ? 'b' : 'c');
  const size_t expected = by_fields ? 1U + options.has('d') + options.has('s') : 1;
  const CString delimiter = options.has('d') ? options.last('d')->value : "\t";
  if (!list || options.given.size() != expected || delimiter.size() != 1 || delimiter == "\n")
    return kForProgram;
  List<Range> ranges;
  SIMI_TRY(parse_list(list->value, ranges));

  for (const CString input : Run::inputs(options.operands)) {
    Result<std::string_view> text = run.read_text(input);
    SIMI_TRY(text);
    while (!text->empty()) {
      const std::string_view line = take_until(*text, '\n');
      if (!by_fields) {
        cut_bytes(line, ranges, run.output);
      } else if (contains(line, delimiter[0])) {
        SIMI_TRY(cut_fields(line, ranges, delimiter[0], run.output));
      } else if (options.has('s')) {
        if (line.empty()) return kForProgram;  // busybox keeps it.
        continue;
      } else {
        run.output.append(line);
      }
      run.output.push_back('\n');
    }
  }
  return run.print();
}

}  // namespace simi::utilities
