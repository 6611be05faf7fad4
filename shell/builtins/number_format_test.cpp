#include "shell/builtins/number_format.h"

#include <cerrno>
#include <cstdlib>

#include "shell/unit_tests/support.h"

namespace simi::builtins {
namespace {

TEST_CASE("an integer is scanned as the C library scans it") {
  constexpr std::string_view kPieces[] = {" ",
                                          "-",
                                          "+",
                                          "0",
                                          "0",
                                          "0x",
                                          "0X",
                                          "1",
                                          "7",
                                          "8",
                                          "f",
                                          "g",
                                          "922337203685477580",
                                          "1844674407370955161",
                                          "5",
                                          "6",
                                          "ffffffffffffffff"};
  testing::Dice dice(1);
  for (int round = 0; round < 50000; ++round) {
    const std::string text = dice.text(kPieces, 4);
    const bool is_signed = round % 2 == 0;
    char* end = nullptr;
    errno = 0;
    const int64_t expected = is_signed ? std::strtoll(text.c_str(), &end, 0)
                                       : static_cast<int64_t>(std::strtoull(text.c_str(), &end, 0));
    const bool is_out_of_range = errno == ERANGE;
    const ScannedInteger found = scan_integer(text.c_str(), is_signed);
    if (found.value != expected || found.end != end || found.is_out_of_range != is_out_of_range)
      FAIL(text, " gives ", found.value, ", not ", expected);
  }
}

}  // namespace
}  // namespace simi::builtins
