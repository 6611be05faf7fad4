#include "liveness/check/scan.h"

#include <algorithm>

#include "liveness/check/rule.h"

namespace simi::liveness {
namespace {

std::vector<Hit> apply_rules(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    return {{0, kUnchecked, "it holds NUL bytes: binary data, or UTF-16"}};
  // Read as one line, such a file would be one long comment.
  if (text.find('\r') < text.size() && text.find('\n') >= text.size() - 1) {
    return {{0, kUnchecked, "its lines end in a bare carriage return"}};
  }
  const Script script(text);
  if (const auto& error = script.error()) return {{error->offset, kUnchecked, error->message}};
  Hits hits;
  find_unbounded_network(script, hits);
  find_unsupervised_spawns(script, hits);
  std::ranges::stable_sort(hits.list, {}, &Hit::offset);
  if (hits.too_deep) return {{0, kUnchecked, kTooDeep}};
  return std::move(hits.list);
}

}  // namespace

std::vector<Finding> scan(const std::string& path, std::string_view text) {
  std::vector<Finding> findings;
  Finding place{path};
  std::size_t offset = 0;
  for (Hit& hit : apply_rules(text)) {
    for (; offset < std::min<std::size_t>(hit.offset, text.size()); ++offset) {
      if (text[offset] == '\n') {
        ++place.line;
        place.column = 1;
      } else if ((text[offset] & 0xc0) != 0x80) {
        ++place.column;
      }
    }
    findings.push_back({path, place.line, place.column, hit.kind, std::move(hit.message)});
  }
  return findings;
}

}  // namespace simi::liveness
