#include "shell/base/escape.h"

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

using enum EscapeStyle;

// What the escape gives, a bar, and the text that is left.
std::string decoded(std::string_view text, EscapeStyle style) {
  Buffer out;
  decode_escape(text, style, out);
  return std::string(out.view()) + "|" + std::string(text);
}

TEST_CASE("letters and hexadecimal escapes are the same in every style") {
  for (const EscapeStyle style : {kFormat, kEcho, kDollarQuote}) {
    CHECK(decoded("nn", style) == "\n|n");
    CHECK(decoded("e", style) == "\x1b|");
    CHECK(decoded("\\n", style) == "\\|n");
    CHECK(decoded("x414", style) == "A|4");
    CHECK(decoded("x9z", style) == "\t|z");
  }
}

TEST_CASE("an unknown or unfinished escape keeps its backslash") {
  for (const std::string text : {"", "q", "8", "x", "xg", "u20ac", "c"}) {
    CHECK(decoded(text, kDollarQuote) == "\\|" + text);
  }
}

TEST_CASE("only echo leaves a leading zero out of the three octal digits") {
  CHECK(decoded("0101", kEcho) == "A|");
  CHECK(decoded("1011", kEcho) == "A|1");
  CHECK(decoded("0101", kFormat) == "\b|1");
  CHECK(decoded("0", kEcho) == std::string("\0|", 2));
}

TEST_CASE("an octal escape stops before it outgrows a byte") {
  CHECK(decoded("377", kFormat) == "\xff|");
  CHECK(decoded("400", kFormat) == " |0");
}

TEST_CASE("quotes and control characters are escapes only in dollar-single-quotes") {
  CHECK(decoded("'", kDollarQuote) == "'|");
  CHECK(decoded("ca", kDollarQuote) == "\1|");
  CHECK(decoded("c?", kDollarQuote) == "\x7f|");
  CHECK(decoded("c\\\\x", kDollarQuote) == "\x1c|x");
  for (const std::string text : {"'", "ca"}) CHECK(decoded(text, kFormat) == "\\|" + text);
}

}  // namespace
}  // namespace simi
