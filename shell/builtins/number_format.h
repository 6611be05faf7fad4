// The numeric conversions of `printf`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shell/exec/output.h"

namespace simi::builtins {

struct Conversion {
  char flags[4];  // Those of `+`, space and `#` that were given.
  bool left_aligns;
  bool pads_with_zeros;
  int width;
  int precision;  // Negative if there is none.
  char letter;
};

// The memory that these take does not depend on the width or the precision.
struct ScannedInteger {
  int64_t value;  // The nearest, if it is out of range.
  const char* end;
  bool is_out_of_range;
};

// As strtoll or strtoull with base 0, which would add 2 kB to the static shell.
ScannedInteger scan_integer(const char* text, bool is_signed);

void print_integer(Output& output, const Conversion& conversion, int64_t number);
void print_real(Output& output, const Conversion& conversion, double number);

}  // namespace simi::builtins
