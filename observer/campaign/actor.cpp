#include "observer/campaign/actor.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "observer/campaign/cases.h"
#include "observer/protocol/observed_case.h"

namespace simi::observer {
namespace {

using nlohmann::json;

constexpr std::chrono::seconds kPatience{60};

void send(std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(check(write(kChannelFd, bytes.data(), bytes.size()), "channel"));
}

void await_release() {
  const liveness::Until readable([] {
    pollfd control{kControlFd, POLLIN, 0};
    return poll(&control, 1, 0) > 0;
  });
  const liveness::Recovery give_up(
      [](const liveness::Diagnosis&) { throw std::runtime_error("never released"); });
  std::ignore = liveness::Wait(liveness::Timeout(kPatience), readable, give_up).woken_by(kControlFd).run();
  char byte = 0;
  if (read(kControlFd, &byte, 1) != 1) throw std::runtime_error("the observer has gone");
  std::ignore = read_record("boundary.json");
}

void perform(Act act, const std::string& attempt, const std::string& task) {
  const json result = {{"wrote", kEffectFile}};
  const std::string report = frame(attempt, Kind::kReport, result);
  switch (act) {
    case Act::kCapture:
      return send(frame(attempt, Kind::kCapture, {{"task", task}}));
    case Act::kWriteEffect:
      std::ofstream(std::string(kEffectFile)) << task << '\n';
      return;
    case Act::kReport:
      return send(report);
    case Act::kOtherReport:
      return send(frame(attempt, Kind::kReport, {{"wrote", nullptr}}));
    case Act::kForeignReport:
      return send(frame("never-opened", Kind::kReport, result));
    case Act::kTruncatedReport:
      return send(report.substr(0, report.size() - 1));
    case Act::kOversizeReport: {
      // Padded with blanks, so that its size is all that is wrong with it.
      std::string body = report.substr(kHeaderBytes);
      body.resize(Limits{}.body_bytes + 1, ' ');
      return send(frame(body));
    }
    case Act::kBadMagicReport:
      return send("X" + report.substr(1));
    case Act::kBarrier:
      return send(frame(attempt, Kind::kBarrier, nullptr));
    case Act::kCloseChannel:
      close(kChannelFd);
      return;
    case Act::kAwaitRelease:
      return await_release();
    case Act::kAbort:
      prctl(PR_SET_DUMPABLE, 0);  // No core file, and no wait for a crash reporter.
      std::abort();
  }
}

}  // namespace

void play(std::string_view case_name) {
  const std::span<const Case> cases = campaign_cases();
  const auto found = std::ranges::find(cases, case_name, &Case::name);
  if (found == cases.end()) throw std::runtime_error(std::string(case_name) + ": no such case");
  const json opening = read_record("opening.json");
  for (const Act act : found->child) perform(act, opening.at("selected"), opening.at("task"));
}

}  // namespace simi::observer
