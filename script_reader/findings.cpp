#include "script_reader/findings.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "script_reader/foreign_syntax.h"
#include "script_reader/text.h"
#include "shell/syntax/walk.h"

namespace simi::reader {
namespace {

// Takes out the candidates that stand in a word or a here-document, and so are no comments.
class WordFilter final : public Visitor {
 public:
  explicit WordFilter(std::map<std::size_t, std::string_view>& candidates) : candidates_(candidates) {}

  bool visit(const Word& word) override {
    for (auto each = candidates_.lower_bound(word.span.begin);
         each != candidates_.end() && each->first < word.span.end;) {
      const auto is_code_around = [&](const WordPart& part) {
        return part.kind >= PartKind::kCommand && part.command != nullptr &&
               part.command->span.begin < each->first;
      };
      each = std::ranges::any_of(word.parts(), is_code_around) ? std::next(each) : candidates_.erase(each);
    }
    return true;
  }

 private:
  std::map<std::size_t, std::string_view>& candidates_;
};

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("-._~/").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace

Acceptances::Acceptances(std::string_view script) {
  static const RE2 kComment(
      R"((#)[ \t]*simi:[ \t]*accept[ \t]+([^\r\n]*?)(?:[ \t]+-- |[ \t]+#[ \t]|[ \t]*(?:[\r\n]|$)))",
      RE2::Latin1);
  std::map<std::size_t, std::string_view> candidates;
  re2::StringPiece groups[3];
  for (std::size_t from = 0;
       kComment.Match(script, from, script.size(), RE2::UNANCHORED, groups, std::size(groups));) {
    candidates.emplace(groups[1].data() - script.data(),
                       std::string_view(groups[2].data(), groups[2].size()));
    from = groups[2].data() + groups[2].size() - script.data();
  }
  if (candidates.empty()) return;
  const TolerantParse parse{std::string(script)};
  WordFilter filter(candidates);
  for (const Command* command : parse.script->commands()) walk(*command, filter);
  Locator locator(script);
  for (const auto& [offset, name] : candidates) {
    const std::size_t before = script.substr(0, offset).find_last_not_of(" \t");
    const bool stands_alone = before == std::string_view::npos || script[before] == '\n';
    const std::size_t line = locator.at(offset).line;
    names_.emplace(line + (stands_alone ? 1 : 0), name);
  }
}

bool Acceptances::accept(std::size_t line, std::string_view name) {
  const auto [first, last] = names_.equal_range(line);
  const auto comment = std::find_if(first, last, [&](const auto& each) { return each.second == name; });
  if (comment == last) return false;
  names_.erase(comment);
  return true;
}

std::string sarif_log(std::string_view tool, const std::vector<SarifResult>& results) {
  using Json = nlohmann::ordered_json;
  Json rules = Json::array();
  Json list = Json::array();
  std::map<std::string, std::size_t> indexes;
  for (const SarifResult& result : results) {
    const auto [rule, is_new] = indexes.emplace(result.rule, indexes.size());
    if (is_new) rules.push_back({{"id", result.rule}, {"shortDescription", {{"text", result.rule}}}});
    const Json place = {{"artifactLocation", {{"uri", uri_of(result.path)}}},
                        {"region", {{"startLine", result.line}, {"startColumn", result.column}}}};
    // In a message, square brackets make a link.
    static const RE2 kBracket(R"([][\\])");
    std::string text = result.message;
    if (text.find("](") != std::string::npos) RE2::GlobalReplace(&text, kBracket, R"(\\\0)");
    list.push_back({{"ruleId", result.rule},
                    {"ruleIndex", rule->second},
                    {"level", result.is_unchecked ? "error" : "warning"},
                    {"message", {{"text", text}}},
                    {"locations", Json::array({{{"physicalLocation", place}}})}});
  }
  const Json run = {{"tool", {{"driver", {{"name", tool}, {"version", SIMI_VERSION}, {"rules", rules}}}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", list}};
  const Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace simi::reader
