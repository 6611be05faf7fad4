// The input is a pattern, a newline and a text. In the pattern, a double quote turns quoting on or off.
#include <vector>

#include "shell/fuzz/target.h"
#include "shell/unit_tests/pattern_oracle.h"

namespace simi::fuzz {
namespace {

constexpr size_t kLongestText = 20;  // Brute force takes the cube of this.

void check(std::string_view source, std::string_view text, bool utf8) {
  // Vectors without a terminator, so that the sanitizer sees a read past the end.
  std::vector<char> characters;
  std::vector<Mask> mask;
  bool quoted = false;
  for (const char c : source) {
    quoted ^= c == '"';
    if (c == '"') continue;
    characters.push_back(c);
    mask.push_back(quoted ? kQuoted : kUnquoted);
  }
  characters.shrink_to_fit();
  mask.shrink_to_fit();
  const std::string_view unquoted(characters.data(), characters.size());

  Arena arena;
  const std::string_view wrong =
      testing::wrong_operation(*Pattern::compile(arena, {unquoted, mask.data()}, utf8), text);
  require(wrong.empty(), join({"brute force agrees on the ", wrong}).c_str());

  mask.assign(mask.size(), kQuoted);
  const Pattern& literal = *Pattern::compile(arena, {unquoted, mask.data()}, utf8);
  require(literal.matches(unquoted) && !literal.has_wildcard(), "quoted text matches itself");
  require(literal.matches(text) == (text == unquoted), "quoted text matches nothing else");
}

}  // namespace
}  // namespace simi::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi::fuzz;
  std::string_view text = as_text(data, size);
  const std::string_view pattern = simi::take_until(text, '\n');
  for (const bool utf8 : {false, true}) check(pattern, text.substr(0, kLongestText), utf8);
  return 0;
}
