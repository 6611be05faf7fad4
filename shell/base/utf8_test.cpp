#include "shell/base/utf8.h"

#include <utility>

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("the first and last code points of each size are decoded, from either end") {
  const std::pair<std::string, char32_t> samples[] = {
      {"\x7f", 0x7f},     {"\xc2\x80", 0x80},      {"\u07ff", 0x7ff},
      {"\u0800", 0x800},  {"\ud7ff", 0xd7ff},      {"\ue000", 0xe000},
      {"\uffff", 0xffff}, {"\U00010000", 0x10000}, {"\U0010ffff", 0x10ffff},
  };
  for (const auto& [text, value] : samples) {
    for (const Character c : {first_character(text + "é", true), last_character("é" + text, true)}) {
      CHECK(c.value == value);
      CHECK(c.size == text.size());
    }
  }
}

TEST_CASE("each byte of an overlong, surrogate, too large or cut sequence is a character") {
  for (const std::string_view text :
       {"\xc0\x80", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80",
        "\xf8\x88\x80\x80", "\xe2\x82", "\xe2\x82x", "\x80"}) {
    CHECK(count_characters(text, true) == text.size());
    CHECK(decode_utf8(text).value - kStrayByte == static_cast<unsigned char>(text[0]));
  }
}

TEST_CASE("any bytes part into the same characters forwards and backwards") {
  constexpr std::string_view kPieces[] = {"a", "é", "€", "😀", "\x80", "\xbf", "\xc3", "\xe2", "\xed", "\xf0"};
  testing::Dice dice(1);
  for (int round = 0; round < 5000; ++round) {
    const std::string text = dice.text(kPieces, 6);
    std::u32string forwards;
    std::u32string backwards;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(first_character(rest, true).size)) {
      forwards += first_character(rest, true).value;
    }
    for (std::string_view rest = text; !rest.empty(); rest.remove_suffix(last_character(rest, true).size)) {
      backwards.insert(backwards.begin(), last_character(rest, true).value);
    }
    if (forwards != backwards) FAIL(text);
  }
}

TEST_CASE("characters are bytes unless the text is taken as UTF-8") {
  CHECK(count_characters("aé€", false) == 6);
  CHECK(count_characters("aé€", true) == 3);
  CHECK(size_of_characters("aé€", 2, false) == 2);
  CHECK(size_of_characters("aé€", 2, true) == 3);
  CHECK(size_of_characters("aé€", 4, true) == 6);
  CHECK(size_of_characters("aé€", SIZE_MAX, false) == 6);
}

}  // namespace
}  // namespace simi
