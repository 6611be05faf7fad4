#include "shell/base/text.h"
#include "shell/builtins/builtins.h"
#include "shell/builtins/command_line.h"

namespace simi::builtins {
namespace {

struct Option {
  char letter = '?';
  std::string_view value;  // Null data leaves OPTARG unset.
};

// Moves to the next argument if it holds options.
bool enter_argument(GetoptsCursor& cursor, Arguments words) {
  if (cursor.index > words.size()) return false;
  const std::string_view word = words[cursor.index - 1];
  if (word.size() < 2 || word[0] != '-') return false;
  ++cursor.index;
  cursor.offset = word == "--" ? 0 : 1;
  return cursor.offset > 0;
}

Option take_option(Call& call, GetoptsCursor& cursor, Arguments words, std::string_view letters) {
  const std::string_view word = words[cursor.index - 2];
  const std::string_view letter = slice(word, cursor.offset, cursor.offset + 1);
  const std::string_view rest = drop(word, cursor.offset + 1);
  const size_t found = letter == ":" ? std::string_view::npos : letters.find(letter);
  const bool takes_value = found != std::string_view::npos && drop(letters, found + 1).starts_with(':');
  cursor.offset = rest.empty() || takes_value ? 0 : cursor.offset + 1;

  if (takes_value && !rest.empty()) return {letter[0], rest};
  if (takes_value && cursor.index <= words.size()) return {letter[0], words[cursor.index++ - 1]};
  if (!takes_value && found != std::string_view::npos) {
    return {letter[0], call.state.options.posix ? std::string_view() : ""};
  }
  if (letters.starts_with(':') || call.state.variables.value_of("OPTERR") == "0") {
    return {takes_value ? ':' : '?', letter};
  }
  call.report({takes_value ? "no value for option -" : "illegal option -", letter});
  return {};
}

}  // namespace

BuiltinResult getopts(Call& call, Arguments arguments) {
  const Arguments operands = operands_of(arguments);
  if (operands.size() < 2) return error("usage: getopts optstring name [argument...]");
  const Arguments words = operands.size() > 2 ? operands.subspan(2) : call.state.parameters.all();
  GetoptsCursor cursor = call.state.getopts;
  if (cursor.index > words.size() + 1) {
    cursor =
        call.state.options.posix ? GetoptsCursor{static_cast<uint32_t>(words.size() + 1)} : GetoptsCursor{};
  }
  const bool is_inside = cursor.offset > 0 && cursor.offset < words[cursor.index - 2].size();
  const bool has_option = is_inside || enter_argument(cursor, words);
  const Option option = has_option ? take_option(call, cursor, words, operands[0]) : Option();

  Variables& variables = call.state.variables;
  const SymbolRef optarg(variables.names(), "OPTARG");
  SIMI_TRY(option.value.data() ? variables.assign(optarg, option.value) : variables.unset(optarg));
  SIMI_TRY(variables.assign("OPTIND", Decimal(static_cast<int64_t>(cursor.index))));
  SIMI_TRY(variables.assign(operands[1], {&option.letter, 1}));
  call.state.getopts = has_option ? cursor : GetoptsCursor{cursor.index};
  return Outcome(!has_option);
}

}  // namespace simi::builtins
