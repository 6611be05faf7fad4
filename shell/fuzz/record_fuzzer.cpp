// Any bytes can be read as a record, and the pieces in which they come make no difference.
#include <sstream>

#include "recorder/replay.h"
#include "shell/fuzz/target.h"

namespace {

using namespace simi::recorder;
using simi::fuzz::require;

// The fuzzer would seldom hit on a right sum, so a line that ends in " *" is given one.
std::string with_sums(std::string_view input) {
  std::istringstream lines{std::string(input)};
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (!line.ends_with(" *")) continue;
    std::uint32_t hash = 2166136261;
    for (const unsigned char byte : line.substr(0, line.size() - 2)) hash = (hash ^ byte) * 16777619;
    line += std::to_string(hash % 10000);
  }
  return text;
}

Tally read(std::string_view text, std::size_t piece) {
  Profile profile;
  Replay replay(profile, [](const Span& span) {
    require(span.begin <= span.end && span.name != nullptr,
            "a span has a name, and does not end before it begins");
  });
  RecordReader reader([&](const Record& record) { replay.add(record); });
  for (std::size_t at = 0; at < text.size(); at += piece) reader.feed(text.substr(at, piece));
  reader.finish();
  replay.finish();
  for (const auto& [account, cost] : profile.accounts)
    require(account.place.call != nullptr && account.name != nullptr, "all time is booked at a place");
  return reader.tally();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text = with_sums(simi::fuzz::as_text(data, size));
  const Tally at_once = read(text, text.size());
  const Tally in_pieces = read(text, 7);
  require(at_once.whole == in_pieces.whole && at_once.damaged == in_pieces.damaged,
          "the size of the pieces does not matter");
  return 0;
}
