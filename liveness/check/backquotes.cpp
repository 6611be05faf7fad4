// The parser reads backquoted commands from a copy without its escapes, so offsets in there fall short.
#include <algorithm>

#include "liveness/check/rule.h"

namespace simi::liveness {
namespace {

// The copy that the parser read, and where each of its bytes stood.
struct Unescaped {
  std::string text;
  std::vector<std::uint32_t> origins;
};

// XCU 2.6.3. `text` starts after the opening backquote.
Unescaped unescape(std::string_view text, bool quoted) {
  const std::string_view escapable = quoted ? "$`\\\"" : "$`\\";
  Unescaped copy;
  for (std::uint32_t i = 0; i < text.size() && text[i] != '`'; ++i) {
    const char escaped = text[i] == '\\' && i + 1 < text.size() ? text[i + 1] : '\0';
    const std::uint32_t origin = i;
    if (escaped == '\n' || escapable.find(escaped) != std::string_view::npos) ++i;
    if (escaped == '\n') continue;
    copy.text += text[i];
    copy.origins.push_back(origin);
  }
  return copy;
}

class Corrector final : public Visitor {
 public:
  // `text` is what the parser read from offset `start` on.
  Corrector(std::string_view text, std::uint32_t start, Hits& hits)
      : text_(text), start_(start), hits_(hits) {}

  using Visitor::visit;
  bool enter(const Command& /*command*/) override { return hits_.may_descend(); }

  bool visit(const WordPart& part) override {
    if (part.kind != PartKind::kBackquoted || part.command == nullptr) return hits_.may_descend();
    const Span body = part.command->span;
    const std::span<Hit> inside(std::ranges::lower_bound(hits_.list, body.begin, {}, &Hit::offset),
                                std::ranges::lower_bound(hits_.list, body.end, {}, &Hit::offset));
    if (inside.empty()) return false;

    const std::size_t first = text_.rfind('`', body.begin - start_ - 1) + 1;
    const Unescaped copy = unescape(text_.substr(first), part.quoted);
    const std::uint32_t copy_start = start_ + first;
    Corrector nested(copy.text, copy_start, hits_);
    walk(*part.command, nested);
    for (Hit& hit : inside) {
      const std::size_t index = hit.offset - copy_start;
      if (index < copy.origins.size()) hit.offset = copy_start + copy.origins[index];
    }
    return false;
  }

 private:
  std::string_view text_;
  std::uint32_t start_;
  Hits& hits_;
};

}  // namespace

void correct_backquoted_offsets(const Script& script, std::string_view text, Hits& hits) {
  Corrector corrector(text, 0, hits);
  for (const Command* command : script.commands()) walk(*command, corrector);
}

}  // namespace simi::liveness
