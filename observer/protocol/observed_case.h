// One child under the frame protocol, from opening.json to result.json. The caller makes every decision;
// nothing is retried here. A failure of the instrument, such as losing the channel without an end of file,
// is thrown: it says nothing about the child.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "observer/child.h"
#include "observer/evidence.h"
#include "observer/protocol/ledger.h"

namespace simi::observer {

// Where the child finds its two pipes.
inline constexpr int kChannelFd = 3;
inline constexpr int kControlFd = 4;

struct Opening {
  std::string task;
  ExpectedContents expected;
  Command command;  // It runs in the evidence folder, and finds its attempt ids in opening.json there.
  Limits limits;
};

class ObservedCase {
 public:
  // Writes opening.json, and only then starts the child.
  ObservedCase(const std::filesystem::path& folder, const Opening& opening);

  // Takes messages until the child is at a new barrier, the channel has ended or failed, or time is up.
  // Returns whether it was a barrier.
  bool receive();
  bool receive(liveness::Timeout timeout);

  void select_next() { ledger_.select_next(); }

  // Each writes boundary.json before it acts.
  void release();
  void kill();

  // Waits for the child's end, ends its descendants, and writes result.json. Bytes that were not received
  // before are kept in channel.bin, unparsed.
  void finish();

  [[nodiscard]] const EvidenceFolder& evidence() const { return evidence_; }

 private:
  Command wire(Command command) const;
  bool await(liveness::Timeout timeout, const std::function<bool()>& done, const Fd& also_woken_by);
  std::optional<std::string> read_channel();
  void take_messages();
  void keep_remains();
  void write_boundary(std::string_view action);
  [[nodiscard]] nlohmann::json standing() const;

  Limits limits_;
  Ledger ledger_;
  FrameDecoder decoder_;
  EvidenceFolder evidence_;
  Pipe channel_ = pipe_from_child();
  Pipe control_ = pipe_to_child();  // We keep both ends, so that releasing a dead child raises no SIGPIPE.
  InputPipe in_{""};
  OutputPipe out_;
  OutputPipe err_;
  Child child_;

  bool at_new_barrier_ = false;
  bool timed_out_ = false;
  bool killed_ = false;
  int boundaries_ = 0;
  std::optional<liveness::Diagnosis> probe_;  // Of the last wait, if it ran out.
};

}  // namespace simi::observer
