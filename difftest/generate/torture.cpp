#include "difftest/generate/torture.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "difftest/generate/quoting.h"

namespace simi::difftest {
namespace {

struct Value {
  std::string_view name;
  std::string_view text;
};

constexpr Value kValues[] = {
    {"empty", ""},
    {"blanks", "  a \t b  "},
    {"newlines", "\na\n\nb\n"},
    {"single-quote", "it's"},
    {"double-quote", "say \"hi"},
    {"both-quotes", R"("'"''\'"")"},
    {"backslash", R"(\)"},
    {"backslashes", R"(a\\b\\\c\)"},
    {"backslash-newline", "a\\\nb"},
    {"escapes", R"(\n\t\c\0101\x41)"},
    {"dollar", "$v ${v} $1 $"},
    {"substitution", "$(echo no) $((1+1))"},
    {"backquotes", R"(`echo no` \` `)"},
    {"closers", ") } ]] )) ;; esac"},
    {"openers", "$( ${ ( { $(("},
    {"star", "*"},
    {"glob", "?ec* [a-z]*"},
    {"brackets", R"([!]\]^-][)"},
    {"operators", "a;b&c|d<e>f&&g"},
    {"comment", "#a #b"},
    {"tilde", "~/a:~"},
    {"option", "-n"},
    {"assignment", "v=1 w=2"},
    {"format", "%s%d%%"},
    {"slashes", "/a//b/&"},
    {"controls", "\x01\x02\x1b\r\x7f"},
    // The bytes that the Almquist shells reserve to mark quoting inside a word.
    {"marker-bytes", "\x81\x82\x83\x84\x85\x86\x87\x88\x89"},
    {"utf-8", "é ß 日本 🐚"},
    {"invalid-utf-8", "\xff\xc3(\xe2\x82"},
};

// A context is a script that calls `show` on the value alone, once a line. It finds the value in $v, and
// these marks in its text stand for the value as a literal.
struct Context {
  std::string_view name;
  std::vector<std::string_view> steps;
};

std::vector<Context> contexts() {
  return {
      {"argument", {"show @SINGLE", "show @DOUBLE", "show @BACKSLASH", "show @DOLLAR", "show @MIXED"}},
      {"assignment", {R"(w=@DOUBLE; show "$w")", R"(w=@MIXED; show "$w")", R"(w=$v; show "${w}")"}},
      {"declaration",
       {R"(export w=$v; show "$w")", R"(f() { local w=$v; show "$w"; }; f)",
        R"((readonly w=@BACKSLASH; show "$w"))"}},
      {"environment",
       {R"(f() { show "$w"; }; w=$v f)", R"(w=$(w=@DOUBLE printenv w; echo .); show "${w%?.}")"}},
      {"positional",
       {R"(set -- "$v"; show "$@")", R"(set -- @SINGLE; show "$*")", R"(set -- a "$v"; shift; show "${1}")",
        R"(set -- "$v"; for w do show "$w"; done)", R"(set -- "$v"; show ${1+"$@"})"}},
      {"unsplit", {R"((IFS=; set -f; show $v""))", R"((IFS=; set -f; set -- "$v"; show ''$*))"}},
      {"default",
       {"show ${u-@SINGLE}", "show ${u:-@DOUBLE}", "show ${u-@BACKSLASH}", R"(show "${u-$v}")",
        R"(show ${u-"${u-"$v"}"})"}},
      {"alternative", {"show ${v+@MIXED}", R"(show "${v+"$v"}")", R"(unset w; : ${w=@SINGLE}; show "$w")"}},
      {"prefix", {R"(w=$v$v; show "${w#"$v"}")", R"(w=$v$v; w=${w##@SINGLE}; show "$w")"}},
      {"suffix", {R"(w=$v$v; show "${w%%"$v"}")", R"(w=$v$v; w=${w%@BACKSLASH}; show "$w")"}},
      {"replacement", {R"(w=X; show "${w/X/"$v"}")", R"(w=X${v}X; show "${w//X}")"}},
      {"substring", {R"(w=ab$v; show "${w:2}")", R"(w=a${v}b; show "${w:1:-1}")"}},
      {"case",
       {R"(case $v in "$v") show "$v";; esac)", R"(case @DOUBLE in (@BACKSLASH) show "$v";; esac)",
        R"(case a${v}b in "$v") ;; ?@SINGLE*) show "$v";; esac)"}},
      {"test", {R"([ "$v" = @SINGLE ] && show "$v")", R"(test "a$v" != a@DOUBLE || show "$v")"}},
      {"substitution",
       {R"(w=$(printf %s. @MIXED); show "${w%.}")",
        R"-(w="$(printf %s "$(printf %s. "$v")")"; show "${w%.}")-",
        R"(w="`printf %s. \"$v\"`"; show "${w%.}")"}},
      {"here-document",
       {"w=$(cat <<END\n$v.\nEND\n); show \"${w%.}\"", "w=$(cat <<'END'\n@RAW.\nEND\n); show \"${w%.}\"",
        "cat >doc <<END\n@HERE.\nEND\nw=$(cat doc); show \"${w%.}\""}},
      {"read",
       {R"(printf %s@ "$v" | { IFS= read -r -d @ w; show "$w"; })",
        R"(printf %s "$v" >line; IFS= read -r -d '' w <line; show "$w")"}},
      {"listing",
       {R"(export w="$v"; export -p >saved; unset w; . ./saved; rm saved; show "$w")",
        R"-(alias q="$v"; w=$(alias q); eval "${w#alias }"; unalias q; show "$q")-"}},
      {"getopts", {R"(OPTIND=1; getopts a: w -a "$v"; show "$OPTARG")"}},
      {"file-name",
       {R"(w=${v//\/}; echo in >"f$w"; for g in f*; do [ "$g" = "f$w" ] && show "$v"; done)",
        R"(w=${v//\/}; : >>"g${w}z"; set -- g"$w"?; [ "$1" = "g${w}z" ] && show "$v")"}},
  };
}

// Each byte in another kind of quotes than its neighbours, all in one word.
std::string mixed_quoted(std::string_view text) {
  constexpr std::string (*kQuoters[])(std::string_view) = {double_quoted, backslash_quoted, single_quoted};
  std::string word = "\"\"";
  for (std::size_t i = 0; i < text.size(); ++i) word += kQuoters[i % std::size(kQuoters)](text.substr(i, 1));
  return word;
}

std::string with_literals(std::string_view step, std::string_view value) {
  const std::pair<std::string_view, std::string> literals[] = {
      {"@SINGLE", single_quoted(value)}, {"@DOUBLE", double_quoted(value)},
      {"@DOLLAR", dollar_quoted(value)}, {"@BACKSLASH", backslash_quoted(value)},
      {"@MIXED", mixed_quoted(value)},   {"@HERE", escaped(value, "$`\\")},
      {"@RAW", std::string(value)},
  };
  std::string script(step);
  for (const auto& [mark, literal] : literals) {
    // No value holds an `@`, so a literal is never taken for a mark.
    for (std::size_t at = 0; (at = script.find(mark)) != std::string::npos;) {
      script.replace(at, mark.size(), literal);
    }
  }
  return script;
}

std::string in_substitution(const std::string& script) {
  return fmt::format("printf '%s\\n' \"$( {}\n)\"", script);
}
std::string in_backquotes(const std::string& script) {
  return fmt::format("out={}; printf '%s\\n' \"$out\"", backquoted(script));
}
std::string in_quoted_backquotes(const std::string& script) {
  return fmt::format("printf '%s\\n' \"`{}`\"", escaped(script, "$`\\\""));
}
std::string in_eval(const std::string& script) { return "eval " + double_quoted(script); }
std::string in_trap(const std::string& script) {
  return fmt::format("(trap {} EXIT)", single_quoted(script));
}

// Scripts that all print what `script` prints, with the name of each.
std::vector<std::pair<std::string_view, std::string>> nestings(const std::string& script) {
  return {
      {"plain", script},
      {"$( )", in_substitution(script)},
      {"quoted backquotes", in_quoted_backquotes(script)},
      {"eval in backquotes", in_backquotes(in_eval(script))},
      {"backquotes in $( ) in a trap", in_trap(in_substitution(in_backquotes(script)))},
  };
}

TortureCase cross(const Context& context, const Value& value) {
  std::string body;
  std::string shown;
  for (std::string_view step : context.steps) {
    body += with_literals(step, value.text) + '\n';
    shown += fmt::format("1<{}>\n", value.text);
  }
  TortureCase result{.name = fmt::format("{}/{}", context.name, value.name)};
  if (result.name == "replacement/marker-bytes") {
    result.ash_defect =
        "ash drops bytes 0x81 and 0x88, its own quoting marks, from the text in ${v/pattern/text}";
  }
  // The decoy gives a pattern that has lost its quotes something to match.
  result.script =
      fmt::format("show() {{ printf '%s<%s>\\n' $# \"$1\"; }}\n: >decoy\nv={}\n", single_quoted(value.text));
  for (const auto& [name, script] : nestings(body)) {
    result.script += fmt::format("echo '{}:'\n{}\n", name, script);
    result.expected_stdout += fmt::format("{}:\n{}", name, shown);
  }
  return result;
}

}  // namespace

std::vector<TortureCase> torture_cases() {
  std::vector<TortureCase> cases;
  for (const Context& context : contexts()) {
    for (const Value& value : kValues) cases.push_back(cross(context, value));
  }
  return cases;
}

}  // namespace simi::difftest
