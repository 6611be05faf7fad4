#include "shell/expand/expander.h"

#include "shell/base/text.h"
#include "shell/syntax/parser.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

constexpr const char* kEnvironment[] = {"HOME=/my home", "x=a b", "empty=", "star=*", nullptr};

// A shell's state without its executor: every command substitution gives `command_output`.
class Expansion : public ShellState, ExpansionEffects {
 public:
  Expansion() : ShellState(kEnvironment) {
    tree = &nodes_;
    options.noglob = true;
  }

  const SimpleCommand& parse(std::string_view text) {
    StringSource source(text);
    const Command* command = Parser(source, variables.names(), nullptr).parse_complete_command(nodes_);
    REQUIRE(command);
    return command->as<SimpleCommand>();
  }

  // Makes the assignments, and then gives each field in brackets, or the error.
  std::string fields(const SimpleCommand& command) {
    for (const Assignment& assignment : command.assignments()) REQUIRE(expander_.assign(assignment));
    Fields out(scratch);
    for (const Word& word : command.words()) {
      if (const Result<> done = expander_.expand_fields(word, out); !done) {
        return join({done.error().message()});
      }
    }
    std::string text;
    for (const std::string_view field : out.all()) {
      REQUIRE(field.data()[field.size()] == '\0');
      text += join({"[", field, "]"});
    }
    return text;
  }
  std::string fields(std::string_view text) { return fields(parse(text)); }

  // The text, a bar, and for each byte `u` if it is unquoted, `q` if quoted, `s` if it may be split.
  std::string masked(std::string_view text) {
    const Result<MaskedText> result = expander_.expand_masked(parse(text).words()[0]);
    REQUIRE(result);
    std::string letters;
    for (size_t i = 0; i < (*result).text.size(); ++i) letters += "uqs"[(*result).at(i)];
    return join({(*result).text, "|", letters});
  }

  void set_parameters(std::initializer_list<CString> values) {
    parameters.set({values.begin(), values.size()});
  }

  std::string_view command_output;

 private:
  Result<> substitute_command(const Command* /*command*/, Buffer& output) override {
    output.append(command_output);
    return {};
  }
  Result<int> substitute_process(const Command* /*command*/, bool /*reads_output*/) override { return 63; }
  Result<> read_directory(CString /*path*/, bool /*wants_directories*/, Buffer& /*names*/) override {
    return {};
  }
  Result<bool> exists(CString /*path*/) override { return false; }
  Result<std::optional<std::string>> home_directory(CString /*user*/) override {
    return std::optional<std::string>();
  }
  Result<> begin_work(size_t /*bytes*/) override { return {}; }

  Tree nodes_;
  Parameters::Scope parameter_scope_{parameters, {}};
  Expander expander_{*this, *this};
};

TEST_CASE_FIXTURE(Expansion, "in an operand of [[ only what a quoted expansion yields is literal") {
  CHECK(masked(R"(*'*'$star"$star"\*)") == "*****|ussqs");
  CHECK(masked("${none-a'b'}") == "ab|ss");
  CHECK(masked("~/") == "/my home/|qqqqqqqqu");
}

TEST_CASE_FIXTURE(Expansion, "only what comes from an unquoted expansion is split") {
  CHECK(fields(R"(1$x"$x"2 ~ ${none-c "d e"})") == "[1a][ba b2][/my home][c][d e]");
  CHECK(fields("IFS=1 515 $((515)) \"$((515))\"") == "[515][5][5][515]");
}

TEST_CASE_FIXTURE(Expansion, "quotes and backslashes in a value are ordinary characters") {
  CHECK(fields(R"(v="'a \\b\"" $v)") == R"(['a][\b"])");
}

TEST_CASE_FIXTURE(Expansion, "an empty field stays only if it has quotes") {
  CHECK(fields("$empty $none ${x+} $empty$none").empty());
  CHECK(fields(R"("" $empty"" "${none+a}" ${none-""})") == "[][][][]");
  CHECK(fields(R"(v=' a ' ""$v"")") == "[][a][]");
}

TEST_CASE_FIXTURE(Expansion, "a quoted $@ is one field for each parameter, and none without any") {
  CHECK(fields(R"("$@" "${x+$@}"a)") == "[a]");
  CHECK(fields(R"("$*" ''"$@")") == "[][]");
  set_parameters({"a b", "", "c"});
  CHECK(fields(R"("$@")") == "[a b][][c]");
  CHECK(fields(R"("<$@>")") == "[<a b][][c>]");
  CHECK(fields("$@") == "[a][b][c]");
}

TEST_CASE_FIXTURE(Expansion, "a quoted $* is joined by the first character of IFS") {
  set_parameters({"a", "b"});
  CHECK(fields(R"(IFS=:, "$*")") == "[a:b]");
  CHECK(fields(R"(IFS= "$*" $*)") == "[ab][a][b]");
  CHECK(fields(R"(LC_ALL=C.UTF-8 IFS=é: "$*")") == "[aéb]");
}

TEST_CASE_FIXTURE(Expansion, "a command's output loses its final newlines and its NUL bytes") {
  command_output = {"\na\0b\nc\n\0\n", 9};
  CHECK(fields("\"$(a)\" `a`") == "[\nab\nc][ab][c]");
}

TEST_CASE_FIXTURE(Expansion,
                  "a colon makes an empty value count as unset, and an unused operand is not expanded") {
  CHECK(fields("${empty-1} ${empty:-2} ${empty+3} ${empty:+4}") == "[2][3]");
  CHECK(fields("${x:-${v=1}} ${v-unset} ${v=2} $v") == "[a][b][unset][2][2]");
  CHECK(fields("${empty:?is needed}") == "empty: is needed");
}

TEST_CASE_FIXTURE(Expansion, "under nounset only an unset parameter without a default is an error") {
  options.nounset = true;
  CHECK(fields("$empty $@ $* ${none-a}") == "[a]");
  for (const char* text : {"$none", "a$none", "${#none}", "${none#a}"}) {
    CHECK(fields(text) == "none: parameter not set");
  }
}

TEST_CASE_FIXTURE(Expansion, "a pattern from a variable is active unless it is quoted") {
  CHECK(fields(R"(v='*a*' "${v##$star}" "${v##"$star"}" "${v//"$star"/-}")") == "[][a*][-a-]");
}

TEST_CASE_FIXTURE(Expansion, "a substring may count from the end, and stays inside the value") {
  CHECK(fields(R"(v=abcdef ${v:1:2} ${v: -2} ${v:1:-1} ${v::2} "${v:9}" "${v:4:-3}")") ==
        "[bc][ef][bcde][ab][][ef]");
}

TEST_CASE_FIXTURE(Expansion, "a value is taken before an operand assigns to its variable") {
  CHECK(fields("v=123456 ${v#$((v=1))} $v") == "[23456][1]");
  CHECK(fields("v=5 v=$v$((v=7)) $v") == "[57]");
  CHECK(fields("v=ab v=$v$v$v $v") == "[ababab]");
}

TEST_CASE_FIXTURE(Expansion, "a word that has run before follows a change of locale") {
  fields("v=éa");
  const SimpleCommand& command = parse("${#v} ${v#?}");
  CHECK(fields(command) ==
        "[3][\xa9"
        "a]");
  fields("LANG=en_GB.utf8");
  CHECK(fields(command) == "[2][a]");
}

TEST_CASE_FIXTURE(Expansion, "in arithmetic that has run before, $v is still text and v a value") {
  const SimpleCommand& command = parse("$(($v * 2)) $((v * 2))");
  for (const auto& [value, expected] : {std::pair{"3", "[6][6]"}, {"1+2", "[5][6]"}, {"010", "[16][16]"}}) {
    REQUIRE(variables.assign("v", value));
    CHECK(fields(command) == expected);
  }
}

TEST_CASE_FIXTURE(Expansion, "a variable whose expression names itself gives a message") {
  CHECK(fields("v=v $((v))").starts_with("arithmetic: nested too deeply"));
}

}  // namespace
}  // namespace simi
