// Cuts a script down for as long as it stays interesting.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace simi::difftest {

using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline kNoDeadline = Deadline::max();

// The time to allow a trial, when the script so far takes `usual`.
std::chrono::milliseconds trial_timeout(std::chrono::milliseconds usual, std::chrono::milliseconds longest,
                                        Deadline deadline);

// The time to allow a trial that is worth having only if it is much quicker than `usual`.
std::chrono::milliseconds hurried_timeout(std::chrono::milliseconds usual, std::chrono::milliseconds longest,
                                          Deadline deadline);

// How closely a trial must resemble the script so far. Fewer rounds or plainer words change what is printed.
enum class Likeness : std::uint8_t { kExact, kSimilar };

// Says what is interesting.
class Oracle {
 public:
  virtual ~Oracle() = default;

  // Called from several threads at once, each with its own `lane`, counted from 0.
  virtual bool holds(const std::string& script, Likeness likeness, unsigned lane) = 0;

  // A script that holds has become the best one.
  virtual void adopt(const std::string& /*script*/) {}

  // How long the best script takes.
  [[nodiscard]] virtual std::chrono::milliseconds usual_time() const { return {}; }

  // What the two shells print for a script, if the oracle has shells.
  virtual std::optional<std::pair<std::string, std::string>> outputs(const std::string& /*script*/) {
    return std::nullopt;
  }

  bool is_hurried = false;  // Trials get the hurried timeout.
};

struct ReduceOptions {
  unsigned lanes = 1;
  Deadline deadline = kNoDeadline;
  // Give up the script's own names and words too, so that scripts with one cause end up alike.
  bool is_canonical = false;
  // Called after each trial, by one thread at a time.
  std::function<void(const std::string& best, std::size_t trials)> progress;
};

struct Reduction {
  enum class End : std::uint8_t { kFinished, kOutOfTime, kInterrupted };

  std::string script;  // The best so far.
  End end = End::kFinished;
};

// `script` must be interesting. Once it parses, only scripts that parse are tried. The result does not depend
// on the number of lanes.
Reduction reduce(std::string script, Oracle& oracle, const ReduceOptions& options = {});

}  // namespace simi::difftest
