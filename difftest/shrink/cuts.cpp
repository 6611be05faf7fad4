#include "difftest/shrink/cuts.h"

#include <map>

#include "shell/syntax/walk.h"

namespace simi::difftest {

Cutter::Cutter(std::string_view text, const Script& parsed) : text_(text) {
  struct Finder final : Visitor {
    bool visit(const Redirection& redirection) override {
      if (redirection.kind == RedirectionKind::kHereDocument)
        found.push_back({redirection.span, redirection.target.span});
      return true;
    }
    std::vector<HereDocument> found;
  } finder;
  for (const Command* command : parsed.commands()) walk(*command, finder);
  here_documents_ = std::move(finder.found);
}

std::string Cutter::apply(const Cut& cut) const {
  std::vector<bool> kept(text_.size(), true);
  const auto mark = [&](Span span, bool keep) {
    for (std::size_t at = span.begin; at < span.end && at < kept.size(); ++at) kept[at] = keep;
  };
  std::map<std::size_t, std::string> inserted;
  for (const auto& [span, text] : cut) {
    mark(span, false);
    inserted[span.begin] += text;
  }
  for (const auto& [redirection, body] : here_documents_) {
    if (body.begin == 0 || body.end > kept.size() || body.begin >= body.end) continue;
    if (!kept[redirection.begin]) {
      mark(body, false);
    } else if (!kept[body.begin - 1] && !kept[body.end - 1]) {
      mark({body.begin - 1, body.end}, true);
    }
  }
  std::string result;
  auto next = inserted.begin();
  for (std::size_t at = 0; at <= text_.size(); ++at) {
    if (next != inserted.end() && next->first == at) result += next++->second;
    if (at < text_.size() && kept[at]) result += text_[at];
  }
  return result;
}

}  // namespace simi::difftest
