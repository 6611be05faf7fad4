// One run, spelled out for the warden process that carries it out, and the channel over which it travels.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "difftest/cases/directives.h"
#include "difftest/sandbox/observation.h"
#include "difftest/sandbox/site.h"
#include "liveness/wait.h"

namespace simi::difftest {

// A path of the machine, shown read-only.
struct Binding {
  std::string source;
  std::string target;
};

// What is the same for all the runs that share a sandbox.
struct World {
  Site::Kind site = Site::Kind::kSandbox;
  std::string scratch;  // A folder that the run may use: a mount point, or without a sandbox the tree itself.
  bool read_only = false;
  bool as_root = false;
  bool plain_proc = false;  // /proc is part of the tree, and the process file system is at kHiddenProc.
  std::vector<SuppliedFile> files;
  std::vector<SuppliedFile> overlaid;  // Laid over the machine's programs.
  std::vector<Binding> bindings;
  bool has_notes = false;  // kNotes is there.
  std::string
      neighbours;        // If set, this folder lies below kScriptFolder, and only changes to it are compared.
  std::string image;     // If set, this folder lies below `files`, and only changes to both are the tree.
  std::string emulator;  // For the image's programs, if they need one...
  std::string emulator_rule;         // ...and the start of its line for binfmt_misc.
  std::vector<std::string> applets;  // These are to be links to kImageBusybox, unless `files` has them.
  std::vector<std::string> swapped;  // What the swap adds to the image, in this world or in another shell's.
};

inline constexpr std::string_view kHiddenProc = "/.proc";

struct Job {
  World world;                       // Left empty for a read-only sandbox that is already there.
  std::vector<SuppliedFile> script;  // Put in the tree for this run; none or one.
  std::vector<std::string> command;  // If empty, nothing is run and the tree is read as it starts.
  std::vector<std::string> environment;
  std::string directory;
  std::string input;
  std::int64_t timeout_ms = 0;
  std::vector<std::string> watched;  // Paths that belong in the tree even if they do not change.
};

// The process was told to stop.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// Whole messages over a stream socket that stays its owner's. A timeout throws, as does cancellation.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  void send(const Job& job) const;
  void send(const Observation& observation) const;

  // Nothing if the other end has gone.
  [[nodiscard]] std::optional<Job> receive_job() const;
  [[nodiscard]] std::optional<Observation> receive_observation(liveness::Timeout timeout) const;

 private:
  int socket_;
};

}  // namespace simi::difftest
