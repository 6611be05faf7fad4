#include "observer/protocol/observed_case.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

namespace simi::observer {
namespace {

using liveness::Timeout;
using nlohmann::json;

json opening_record(const Opening& opening, const Ledger& ledger) {
  json ids = json::array();
  for (const Attempt& attempt : ledger.attempts()) ids.push_back(attempt.id);
  const Limits& limits = opening.limits;
  return {{"task", opening.task},
          {"attempts", ids},
          {"selected", ledger.selected().id},
          {"command", opening.command.argv},
          {"expected",
           {{"capture", json::parse(opening.expected.capture)},
            {"report", json::parse(opening.expected.report)}}},
          {"limits",
           {{"body_bytes", limits.body_bytes},
            {"channel_bytes", limits.channel_bytes},
            {"messages", limits.messages},
            {"attempts", limits.attempts},
            {"read_bytes", limits.read_bytes},
            {"output_file_bytes", limits.output_file_bytes},
            {"receive_ms", limits.receive.count()},
            {"final_wait_ms", limits.final_wait.count()}}}};
}

}  // namespace

ObservedCase::ObservedCase(const std::filesystem::path& folder, const Opening& opening)
    : limits_(opening.limits),
      ledger_(limits_.attempts, opening.expected),
      decoder_(limits_),
      evidence_(folder, "opening.json", opening_record(opening, ledger_)),
      out_(limits_.output_file_bytes),
      err_(limits_.output_file_bytes),
      child_(wire(opening.command)) {
  channel_.write_end.close();
  out_.close_child_end();
  err_.close_child_end();
  evidence_.write("channel.bin", "");
}

Command ObservedCase::wire(Command command) const {
  command.directory = evidence_.path();
  command.fds.insert(command.fds.end(), {{STDIN_FILENO, in_.child_end()},
                                         {STDOUT_FILENO, out_.child_end()},
                                         {STDERR_FILENO, err_.child_end()},
                                         {kChannelFd, channel_.write_end.get()},
                                         {kControlFd, control_.read_end.get()}});
  return command;
}

// Returns whether `done` came true in time. A timeout is only probed and noted: the caller decides.
bool ObservedCase::await(Timeout timeout, const std::function<bool()>& done, const Fd& also_woken_by) {
  probe_.reset();
  const liveness::Until pumped_and_done([&] {
    out_.pump();
    err_.pump();
    child_.exit();
    return done();
  });
  const liveness::Recovery note([&](const liveness::Diagnosis& found) { probe_ = found; });
  const liveness::WaitEnd end = liveness::Wait(timeout, pumped_and_done, note)
                                    .woken_by([&](std::vector<pollfd>& fds) {
                                      fds.assign({out_.interest(),
                                                  err_.interest(),
                                                  {child_.news_fd(), POLLIN, 0},
                                                  {also_woken_by.get(), POLLIN, 0}});
                                    })
                                    .probing([&] { return child_.subject({channel_.read_end.get()}); })
                                    .run();
  if (end == liveness::WaitEnd::kCancelled) throw std::runtime_error("interrupted");
  return end == liveness::WaitEnd::kCompleted;
}

// Empty at the end of the file; absent if nothing is ready.
std::optional<std::string> ObservedCase::read_channel() {
  std::string bytes(std::min(limits_.read_bytes, decoder_.room()), '\0');
  const std::optional<std::size_t> count = read_ready(channel_.read_end, bytes, "lost the channel's reader");
  if (!count) return std::nullopt;
  bytes.resize(*count);
  evidence_.append("channel.bin", bytes);
  return bytes;
}

void ObservedCase::take_messages() {
  while (decoder_.state() == ChannelState::kOpen && !at_new_barrier_) {
    const std::optional<std::string> bytes = read_channel();
    if (!bytes) return;
    if (bytes->empty()) return decoder_.end_of_file();
    for (Message& message : decoder_.feed(*bytes)) {
      const bool is_barrier = message.kind == Kind::kBarrier;
      if (ledger_.enter(std::move(message)) == Disposition::kAccepted && is_barrier) at_new_barrier_ = true;
    }
  }
}

bool ObservedCase::receive() { return receive(Timeout(limits_.receive)); }

bool ObservedCase::receive(Timeout timeout) {
  at_new_barrier_ = false;
  const auto stopped = [&] {
    take_messages();
    return at_new_barrier_ || decoder_.state() != ChannelState::kOpen;
  };
  timed_out_ = !await(timeout, stopped, channel_.read_end);
  return at_new_barrier_;
}

void ObservedCase::release() {
  write_boundary("release");
  check(write(control_.write_end.get(), "R", 1), "cannot release the child");
}

void ObservedCase::kill() {
  write_boundary("kill");
  child_.signal(SIGKILL);
  killed_ = true;
}

void ObservedCase::write_boundary(std::string_view action) {
  json record = standing();
  record["action"] = action;
  record["child_end_observed"] = child_.exit().has_value();
  record["probe"] = as_json(probe_);
  if (boundaries_ > 0) {
    std::filesystem::rename(evidence_.path() / "boundary.json",
                            evidence_.path() / fmt::format("boundary-{}.json", boundaries_));
  }
  ++boundaries_;
  evidence_.record("boundary.json", std::move(record));
}

void ObservedCase::keep_remains() {
  while (decoder_.room() > 0) {
    const std::string bytes = read_channel().value_or("");
    if (bytes.empty()) return;
    decoder_.skip(bytes.size());
  }
}

void ObservedCase::finish() {
  if (boundaries_ == 0) write_boundary("wait");
  const auto exited = [&] { return child_.exit().has_value(); };
  const bool in_time = await(Timeout(limits_.final_wait), exited, Fd());
  const json final_probe = as_json(probe_);
  if (!in_time) kill();
  if (!child_.end()) throw std::runtime_error("the child or a descendant survived SIGKILL");
  const auto drained = [&] { return out_.ended() && err_.ended(); };
  if (!await(Timeout(kFinalWait), drained, Fd())) throw std::runtime_error("the child's output never ended");
  keep_remains();

  evidence_.write("stdout.bin", out_.output().bytes);
  evidence_.write("stderr.bin", err_.output().bytes);
  json record = standing();
  record["exit"] = as_json(child_.exit());
  record["killed_by_observer"] = killed_;
  record["final_wait_probe"] = final_probe;
  record["output_truncated"] = out_.output().truncated() || err_.output().truncated();
  evidence_.record("result.json", std::move(record));
}

json ObservedCase::standing() const {
  json attempts = json::array();
  for (const Attempt& attempt : ledger_.attempts()) {
    attempts.push_back({{"id", attempt.id},
                        {"capture", name(attempt.capture)},
                        {"report", name(attempt.report)},
                        {"received", attempt.received()}});
  }
  json messages = json::array();
  for (const auto& [message, disposition] : ledger_.entries()) {
    messages.push_back({{"attempt", message.attempt},
                        {"kind", name(message.kind)},
                        {"disposition", name(disposition)},
                        {"body", message.body}});
  }
  return {{"channel", name(timed_out_ ? ChannelState::kTimedOut : decoder_.state())},
          {"channel_bytes", decoder_.bytes()},
          {"selected", ledger_.selected().id},
          {"selected_received", ledger_.selected().received()},
          {"attempts", attempts},
          {"messages", messages},
          {"external_effects", "not attested"}};
}

}  // namespace simi::observer
