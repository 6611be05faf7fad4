#include "shell/builtins/command_line.h"

#include "shell/base/text.h"

namespace simi {

Result<> CommandLine::parse(Arguments arguments, std::string_view letters) {
  operands = arguments.subspan(1);
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  for (uint32_t count = 0; !operands.empty() && operands[0].size() > 1 && operands[0][0] == '-';) {
    const std::string_view word = take();
    if (word == "--") break;
    for (const char* at = word.data() + 1; *at; ++at) {
      const size_t found = is_letter(*at) ? letters.find(*at) : std::string_view::npos;
      if (found == std::string_view::npos) return error({"illegal option -", {at, 1}});
      given_ |= uint64_t{1} << index_of(*at);
      order_[index_of(*at)] = count++;
      if (!drop(letters, found + 1).starts_with(':')) continue;
      if (!at[1] && operands.empty()) return error({"option -", {at, 1}, " needs a value"});
      values_[index_of(*at)] = at[1] ? at + 1 : take().data();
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

}  // namespace simi
