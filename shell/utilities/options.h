// A utility's options, in the forms that every implementation reads alike (XBD 12.2).
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/base/list.h"
#include "shell/base/result.h"
#include "shell/state/parameters.h"

namespace simi::utilities {

class OptionList {
 public:
  struct Option {
    char letter;
    CString value;
  };

  // `letters` is as for getopt. It fails for any other option, and for one after an operand, which only some
  // programs take as an option.
  Result<> parse(Arguments arguments, std::string_view letters);

  // Null if it was not given.
  [[nodiscard]] const Option* last(char letter) const;
  [[nodiscard]] bool has(char letter) const { return last(letter) != nullptr; }

  List<Option> given;
  Arguments operands;
};

}  // namespace simi::utilities
