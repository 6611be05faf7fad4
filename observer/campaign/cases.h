// The fourteen cases of the campaign: what the child does, what the observer does, and what must be seen.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "observer/protocol/ledger.h"

namespace simi::observer {

// The child works on attempt A throughout, and exits with 0 after its last act.
enum class Act {
  kCapture,
  kWriteEffect,
  kReport,
  kOtherReport,
  kForeignReport,
  kTruncatedReport,
  kOversizeReport,
  kBadMagicReport,
  kBarrier,
  kCloseChannel,
  kAwaitRelease,
  kAbort,
};

enum class Move {
  kReceive,
  kListenBriefly,  // For 150 ms.
  kSelectB,
  kRelease,
  kKill,
};

struct Expectation {
  ChannelState channel = ChannelState::kClosed;
  Exit exit;
  Part capture = Part::kMatched;  // Of attempt A.
  char selected = 'A';
  bool received = false;  // The selected attempt.
  bool effect_written = true;
  std::string_view reports;        // The disposition of each, in order.
  bool alive_at_boundary = false;  // If not set, the child's end may or may not have been observed by then.
};

struct Case {
  std::string_view name;
  std::vector<Act> child;
  std::vector<Move> observer;
  Expectation expected;
};

inline constexpr std::string_view kEffectFile = "effect.txt";

[[nodiscard]] std::span<const Case> campaign_cases();

}  // namespace simi::observer
