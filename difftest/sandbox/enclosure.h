// The place where a job runs, made by the process that will watch over it.
//
// With a sandbox that process is PID 1 of new mount, PID and IPC namespaces. Its own root is a small tmpfs:
//   /tree   the files of the case, with nothing mounted on them: what is compared
//   /root   the same files with the machine's programs, /dev and /proc mounted on them: what the shell sees
//   /layer  files to lay over the machine's programs
//   /proc   for our own probes, whatever the case does to its /proc
//   /notes  what the run tells the lab beside its results
// A folder around the script is an overlay at /tree/script, of /neighbours and /changes.
// An image adds what image_mounts.h describes.
#pragma once

#include <functional>
#include <string>

#include "difftest/sandbox/image_mounts.h"
#include "difftest/sandbox/job.h"

namespace simi::difftest {

class Enclosure {
 public:
  // For a sandbox, the calling process gives up the machine's files and its privileges for good.
  explicit Enclosure(const World& world);

  [[nodiscard]] bool has_own_processes() const { return world_.site != Site::Kind::kUnconfined; }
  [[nodiscard]] const std::string& tree() const { return tree_; }
  [[nodiscard]] const std::vector<Terminal>& terminals() const { return terminals_; }

  // Puts the files where the case will find them; a link among them cannot lead out of a sandbox.
  void supply(const std::vector<SuppliedFile>& files) const;

  // Calls `start` with the root directory that the shell is to inherit.
  void inside(const std::function<void()>& start) const;

  // Adds what the run has left. Nothing may be running. Throws if it is too much to read.
  void collect(const Job& job, Observation& seen) const;

 private:
  [[nodiscard]] Tree read_files() const;

  const World& world_;
  std::string tree_;
  std::vector<Terminal> terminals_;
};

}  // namespace simi::difftest
