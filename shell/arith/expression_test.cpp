#include "shell/unit_tests/calculator.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

using testing::Calculator;
using testing::repeated;

// The value in decimal, or the message.
std::string result_of(std::string_view text, std::span<const size_t> offsets = {}) {
  Calculator calculator;
  const std::optional<int64_t> value = calculator.evaluate(text, offsets);
  return value ? std::to_string(*value) : calculator.message();
}

bool is_syntax_error(std::string_view text) { return result_of(text).starts_with("arithmetic syntax error"); }

TEST_CASE("an empty expression is zero") {
  CHECK(result_of("") == "0");
  CHECK(result_of(" \t\n") == "0");
}

TEST_CASE("a constant may be octal, hexadecimal or in any base up to 64") {
  CHECK(result_of("017") == "15");
  CHECK(result_of("0XfF") == "255");
  CHECK(result_of("2#101") == "5");
  CHECK(result_of("10#08") == "8");
  CHECK(result_of("10#") == "0");  // As in ash, for the sake of `10#$empty`.
  CHECK(result_of("36#Z") == "35");
  CHECK(result_of("64#Z") == "61");
  CHECK(result_of("64#@_") == "4031");
  for (const char* text : {"08", "0xg", "1a", "2#2", "1#0", "65#1", "2#1#1", "37#B", "1.5"}) {
    CHECK_MESSAGE(is_syntax_error(text), text);
  }
}

TEST_CASE("overflow wraps around, and never traps") {
  CHECK(result_of("9223372036854775807 + 1") == "-9223372036854775808");
  CHECK(result_of("-9223372036854775808 / -1") == "-9223372036854775808");
  CHECK(result_of("-9223372036854775808 % -1") == "0");
  CHECK(result_of("2 ** 9223372036854775807") == "0");
  CHECK(result_of("1 << 65") == "2");
}

TEST_CASE("a power binds from the right, and less tightly than a sign") {
  CHECK(result_of("2**3**2") == "512");
  CHECK(result_of("-2**2") == "4");
}

TEST_CASE("a doubled sign changes a variable, and before a number is two signs") {
  CHECK(result_of("--5") == "5");
  CHECK(result_of("1--5") == "6");
  CHECK(result_of("a = 1, b = a+++10, a * 100 + b") == "211");
  CHECK(result_of("-- a") == "-1");
}

TEST_CASE("only a variable by itself can be assigned") {
  for (const char* text : {"1 = 2", "(a) = 2", "-a = 2", "1 + a = 2", "a++ = 2", "5++", "a **= 2"}) {
    CHECK_MESSAGE(is_syntax_error(text), text);
  }
}

TEST_CASE("a message says what was expected, and where") {
  CHECK(result_of("1 2") == R"(arithmetic syntax error: expecting an operator at "2" in "1 2")");
  CHECK(result_of("(1") == R"x(arithmetic syntax error: expecting ")" at the end in "(1")x");
  CHECK(result_of("1 ? 2") == R"(arithmetic syntax error: expecting ":" at the end in "1 ? 2")");
  CHECK(result_of("1 % 0") == "arithmetic: divide by zero");
  CHECK(result_of("1 ** -1") == "arithmetic: exponent less than 0");
}

TEST_CASE("an expression with a syntax error assigns nothing") {
  Calculator calculator;
  CHECK_FALSE(calculator.evaluate("a = 1, +"));
  CHECK(calculator.numbers.empty());
}

TEST_CASE("an argument must be a token of its own") {
  const size_t offsets[] = {2};
  CHECK(result_of("1+2", offsets) == "3");
  for (const char* text : {"1+23", "112", "1+2#1", "ab2", "0x2", "8#2"}) {
    CHECK_MESSAGE(result_of(text, offsets).starts_with("arithmetic syntax error"), text);
  }
}

TEST_CASE("nesting ends in the value or in a message, and a flat sum has no limit") {
  CHECK(result_of(repeated("1+(", 1000) + "1" + repeated(")", 1000)) == "1001");
  CHECK(result_of(repeated("1+", 100000) + "1") == "100001");
  for (const char* opening : {"(", "!", "a=", "2**", "0?0:"}) {
    CHECK_MESSAGE(result_of(repeated(opening, 5000000)).find("nested too deeply") != std::string::npos,
                  opening);
  }
}

}  // namespace
}  // namespace simi
