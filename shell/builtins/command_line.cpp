#include "shell/builtins/command_line.h"

#include <algorithm>

#include "shell/base/text.h"

namespace simi {

Result<> CommandLine::parse(Arguments arguments, std::string_view letters) {
  operands = arguments.subspan(1);
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  for (uint32_t count = 0; !operands.empty() && operands[0].size() > 1 && operands[0][0] == '-';) {
    const CString word = take();
    if (word == "--") break;
    for (const char* at = word.c_str() + 1; *at; ++at) {
      const size_t found = is_letter(*at) ? letters.find(*at) : std::string_view::npos;
      if (found == std::string_view::npos) return error({"illegal option -", {at, 1}});
      given_ |= uint64_t{1} << index_of(*at);
      order_[index_of(*at)] = count++;
      if (!drop(letters, found + 1).starts_with(':')) continue;
      if (!at[1] && operands.empty()) return error({"option -", {at, 1}, " needs a value"});
      values_[index_of(*at)] = at[1] ? at + 1 : take().c_str();
      break;
    }
  }
  return {};
}

Result<int> parse_count_operand(std::string_view text) {
  const std::optional<int> count = parse_count(text);
  if (!count) return error(text, "illegal number");
  return *count;
}

Result<uint32_t> parse_large_count(std::string_view text) {
  if (text.empty() || !std::all_of(text.begin(), text.end(), is_digit)) return error(text, "illegal number");
  return static_cast<uint32_t>(std::min<int64_t>(parse_integer(text).value_or(INT64_MAX), UINT32_MAX));
}

}  // namespace simi
