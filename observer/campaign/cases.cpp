#include "observer/campaign/cases.h"

#include <csignal>

namespace simi::observer {

std::span<const Case> campaign_cases() {
  using enum Act;
  using enum Move;
  const Exit success = Exit::code(0);
  const Exit aborted = Exit::signal(SIGABRT);
  const Exit killed = Exit::signal(SIGKILL);
  static const std::vector<Case> cases = {
      {"01-normal",
       {kCapture, kWriteEffect, kReport},
       {kReceive},
       {.exit = success, .received = true, .reports = "accepted"}},
      {"02-abort-before-effect", {kCapture, kAbort}, {kReceive}, {.exit = aborted, .effect_written = false}},
      {"03-abort-after-effect", {kCapture, kWriteEffect, kAbort}, {kReceive}, {.exit = aborted}},
      {"04-killed-at-barrier",
       {kCapture, kWriteEffect, kBarrier, kAwaitRelease, kReport},
       {kReceive, kKill, kReceive},
       {.exit = killed, .alive_at_boundary = true}},
      {"05-exit-without-report", {kCapture, kWriteEffect}, {kReceive}, {.exit = success}},
      {"06-report-then-abort",
       {kCapture, kWriteEffect, kReport, kAbort},
       {kReceive},
       {.exit = aborted, .received = true, .reports = "accepted"}},
      {"07-late-report",
       {kCapture, kWriteEffect, kBarrier, kAwaitRelease, kReport},
       {kReceive, kSelectB, kRelease, kReceive},
       {.exit = success, .selected = 'B', .reports = "late", .alive_at_boundary = true}},
      {"08-closed-but-alive",
       {kCapture, kWriteEffect, kCloseChannel, kAwaitRelease},
       {kReceive, kRelease},
       {.exit = success, .alive_at_boundary = true}},
      {"09-truncated-frame",
       {kCapture, kWriteEffect, kTruncatedReport, kCloseChannel, kAwaitRelease},
       {kReceive, kKill},
       {.channel = ChannelState::kTruncated, .exit = killed, .alive_at_boundary = true}},
      {"10-silent",
       {kCapture, kWriteEffect, kBarrier, kAwaitRelease},
       {kReceive, kListenBriefly, kRelease},
       {.channel = ChannelState::kTimedOut, .exit = success, .alive_at_boundary = true}},
      {"11-body-over-quota",
       {kCapture, kWriteEffect, kOversizeReport, kAwaitRelease},
       {kReceive, kKill},
       {.channel = ChannelState::kBodyOverQuota, .exit = killed, .alive_at_boundary = true}},
      {"12-bad-magic",
       {kCapture, kWriteEffect, kBadMagicReport, kAwaitRelease},
       {kReceive, kKill},
       {.channel = ChannelState::kBadMagic, .exit = killed, .alive_at_boundary = true}},
      {"13-duplicate-then-conflict",
       {kCapture, kWriteEffect, kReport, kReport, kOtherReport},
       {kReceive},
       {.exit = success, .reports = "accepted duplicate conflict"}},
      {"14-foreign-attempt",
       {kCapture, kWriteEffect, kForeignReport},
       {kReceive},
       {.exit = success, .reports = "foreign"}},
  };
  return cases;
}

}  // namespace simi::observer
