#include "shell/expand/field_splitting.h"

#include "shell/base/text.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

// Each field in brackets. Field number `last`, if there is one, takes the rest, as in `read`.
std::string split(MaskedText text, std::string_view ifs, bool utf8 = false, int last = 0) {
  Separators separators;
  separators.set("an earlier value:");
  separators.set(ifs);
  FieldSplitter splitter(text, separators, utf8);
  std::string fields;
  for (int number = 1; splitter.has_next(); ++number) {
    if (number == last) return join({fields, "[", splitter.rest().text, "]"});
    fields += join({"[", splitter.next().text, "]"});
  }
  return fields;
}

TEST_CASE("runs of IFS white space part fields and make none") {
  CHECK(split({" \ta \n b "}, {}) == "[a][b]");
  CHECK(split({"  "}, " ").empty());
  CHECK(split({"a\tb c"}, " ") == "[a\tb][c]");
}

TEST_CASE("any other separator ends a field, with the white space around it") {
  CHECK(split({":a::b:"}, ":") == "[][a][][b]");
  CHECK(split({" a : b  :: "}, " :") == "[a][b][]");
  CHECK(split({" : "}, " :") == "[]");
}

TEST_CASE("an empty IFS splits nothing") { CHECK(split({" a b"}, "") == "[ a b]"); }

TEST_CASE("only the bytes of an unquoted expansion separate") {
  const Mask mask[] = {kQuoted, kUnquoted, kSplittable, kUnquoted, kQuoted};
  CHECK(split({" ::: ", mask}, " :") == "[ :][: ]");
}

TEST_CASE("in UTF-8 a separator is a whole character, and otherwise each of its bytes is one") {
  CHECK(split({"aébèc"}, "é", true) == "[a][bèc]");
  CHECK(split({"xéy"}, "é", false) == "[x][][y]");
  CHECK(split({"xéy\xa9z"}, "\xa9", true) == "[xéy][z]");
}

TEST_CASE("the last variable of read keeps inner separators, and loses the one after a lone field") {
  CHECK(split({" a  b  c  "}, " ", false, 2) == "[a][b  c]");
  CHECK(split({"a:b: "}, " :", false, 2) == "[a][b]");
  CHECK(split({"a:b::"}, ":", false, 2) == "[a][b::]");
  CHECK(split({"a::b"}, ":", false, 2) == "[a][:b]");
}

}  // namespace
}  // namespace simi
