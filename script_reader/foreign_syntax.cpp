#include "script_reader/foreign_syntax.h"

#include <algorithm>

#include "script_reader/text.h"

namespace simi::reader {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kLongestLookBack = 1024;

// The first group of the expression is the syntax, and the second is what is overwritten. If that is an
// opening bracket, all up to the closing one goes with it.
struct Rule {
  std::string_view name;
  Regex pattern;
  std::string_view replacement;
  char filler;
};

// One past the bracket that closes the one at `at`.
std::size_t end_of_brackets(std::string_view text, std::size_t at) {
  static const Regex kToken(R"((?s)\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|[ \t\n]#(?:\\.|[^\n\\])*|([][()]))");
  const char opening = text[at];
  const char closing = opening == '(' ? ')' : ']';
  re2::StringPiece rest = text.substr(at);
  std::string bracket;
  for (int depth = 0; RE2::FindAndConsume(&rest, kToken, &bracket);) {
    depth += bracket[0] == opening ? 1 : bracket[0] == closing ? -1 : 0;
    if (depth == 0) return text.size() - rest.size();
  }
  return kNowhere;
}

// The parser stops right behind a token, which may be the first of the next line.
std::size_t start_of_search(std::string_view script, std::size_t error) {
  const std::size_t least = error - std::min(error, kLongestLookBack);
  const std::string_view before = script.substr(least, error - least);
  return least + (before.substr(0, before.rfind('\n')).rfind('\n') + 1);
}

// Overwrites the syntax that caused the error at `error`, if it is known.
std::optional<Use> replace_foreign_syntax(std::string& script, std::size_t error) {
  // Where several fit, the first is taken.
  static const Rule kRules[] = {
      {"for (( ))", R"(\b(for\s*(\()\())", " _", ' '},
      {"(( ))", R"((?:^|[^$(])((\()\())", ":", ' '},
      {"$[ ]", R"((\$(\[)))", "", '_'},
      {"array", R"(\b([A-Za-z_]\w*(?:\+?=(\())))", "", '_'},
      {"extended pattern", R"(([?*+@!](\()))", "", '_'},
      {"|&", R"((\|(&)))", "", ' '},
      {";;&", R"((;;(&)))", "", ' '},
      {"&>>file", R"(((&)>>))", "", ' '},
      {"select", R"(\b((select)\s+\w+(?:\s+in\b[^;\n]*)?[;\s]+do\b))", "for", ' '},
  };
  error = std::min(error, script.size());
  for (const Rule& rule : kRules) {
    re2::StringPiece groups[3];
    const std::size_t last = std::min(error + 2, script.size());
    for (std::size_t from = start_of_search(script, error);
         rule.pattern.Match(script, from, last, RE2::UNANCHORED, groups, std::size(groups));) {
      const std::size_t offset = groups[1].data() - script.data();
      const std::size_t begin = groups[2].data() - script.data();
      from = begin + groups[2].size();
      const std::size_t end = groups[2] == "(" || groups[2] == "[" ? end_of_brackets(script, begin) : from;
      if (end == kNowhere || offset >= error || std::max(end, offset + groups[1].size()) < error) continue;
      // `a+=` would be taken for a command's name, and the words after it for arguments.
      const std::size_t start = rule.name == "array" && script[begin - 2] == '+' ? begin - 2 : begin;
      std::string text(start < begin ? "=" : rule.replacement);
      text.resize(end - start, rule.filler);
      script.replace(start, text.size(), text);
      return Use{Category::kForeign, std::string(rule.name), offset};
    }
  }
  return std::nullopt;
}

}  // namespace

TolerantParse::TolerantParse(std::string source, std::ptrdiff_t budget)
    : text(std::move(source)), script(std::make_unique<Script>(text)) {
  error = script->error();
  for (; script->error() && budget > 0; budget -= std::ssize(text)) {
    const std::optional<Use> piece = replace_foreign_syntax(text, script->error()->offset);
    if (!piece) break;
    pieces.push_back(*piece);
    script = std::make_unique<Script>(text);
  }
}

}  // namespace simi::reader
