#include "shell/utilities/options.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

bool is_option(CString word) { return word.size() > 1 && word[0] == '-'; }

}  // namespace

Result<> OptionList::parse(Arguments arguments, std::string_view letters) {
  operands = arguments.subspan(1);
  const auto take = [&] { return std::exchange(operands, operands.subspan(1))[0]; };
  while (!operands.empty() && is_option(operands[0])) {
    CString word = take().from(1);
    if (word == "-") return {};
    while (!word.empty()) {
      Option option{word[0]};
      word.remove_prefix(1);
      const size_t found = is_letter(option.letter) ? letters.find(option.letter) : std::string_view::npos;
      if (found == std::string_view::npos) return error({"the option -", {&option.letter, 1}, word});
      if (drop(letters, found + 1).starts_with(':')) {
        if (word.empty() && operands.empty()) return kForProgram;
        option.value = word.empty() ? take() : std::exchange(word, "");
      }
      given.push_back(option);
    }
  }
  return std::any_of(operands.begin(), operands.end(), is_option) ? error("an option after an operand")
                                                                  : Result<>();
}

const OptionList::Option* OptionList::last(char letter) const {
  for (size_t i = given.size(); i-- > 0;) {
    if (given[i].letter == letter) return &given[i];
  }
  return nullptr;
}

}  // namespace simi::utilities
