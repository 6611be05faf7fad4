#include "shell/state/options.h"

namespace simi {

const OptionName* find_option(char letter) {
  for (const OptionName& option : kOptionNames) {
    if (option.letter == letter) return &option;
  }
  return nullptr;
}

const OptionName* find_option(std::string_view name) {
  for (const OptionName& option : kOptionNames) {
    if (!name.empty() && name == option.name) return &option;
  }
  return nullptr;
}

std::string option_letters(const Options& options) {
  std::string letters;
  for (size_t i = std::size(kOptionNames); i-- > 0;) {
    if (kOptionNames[i].letter && options.*kOptionNames[i].member) letters += kOptionNames[i].letter;
  }
  return letters;
}

}  // namespace simi
