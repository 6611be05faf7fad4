// The usual oracle of the reducer: a script is interesting while one shell still differs from the others in
// the same way.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <span>

#include "difftest/compare/lab.h"
#include "difftest/shrink/reduce.h"
#include "difftest/shrink/symptom.h"

namespace simi::difftest {

// Shells are numbered as for Worker::observe.
struct Parties {
  std::size_t suspect = 1;
  std::vector<std::size_t> references{0};  // They must go on agreeing with each other.
};

// Whether a candidate steadily differs from a reference that finishes.
bool is_suspect(const Comparison& comparison, std::size_t shell);

// One script, as the suspect and the first reference ran it.
struct Sighting {
  Observation reference;
  Observation suspect;
  std::chrono::milliseconds time{};  // Of the slower one that ended.
};

struct TimedObservation {
  Observation seen;
  std::chrono::milliseconds time{};
};

TimedObservation observe_timed(Worker& worker, const Case& test, std::size_t shell);
Sighting sighting_of(TimedObservation reference, TimedObservation suspect);

class Divergence final : public Oracle {
 public:
  // Scripts run in the world of `test`, after `prefix`. `first` is what `prefix` and `script` gave.
  // There must be a worker for each of the lanes in `options`.
  Divergence(std::span<Worker> workers, Case test, std::string prefix, std::string script, Parties parties,
             Sighting first, const ReduceOptions& options);

  // Reduces the script. If the suspect only seemed to hang under the trials' short timeout, it starts again.
  Reduction shrink();

  // Takes this world in place of the case's, if the best script diverges in it as before.
  bool try_world(Case test);

  // With the best script, and the case's own timeout.
  [[nodiscard]] Case best_case() const;
  [[nodiscard]] const Sighting& best_sighting() const { return best_; }

  bool holds(const std::string& script, Likeness likeness, unsigned lane) override;
  [[nodiscard]] std::chrono::milliseconds usual_time() const override { return best_.time; }
  void adopt(const std::string& script) override;
  std::optional<std::pair<std::string, std::string>> outputs(const std::string& script) override;

 private:
  void anchor(std::string script, Sighting sighting);
  [[nodiscard]] Case trial(Case world, const std::string& script, int slack = 1) const;
  [[nodiscard]] TimedObservation observe(const Case& test, std::size_t shell, unsigned lane) const;
  [[nodiscard]] std::optional<Sighting> run(const Case& test, Likeness likeness, unsigned lane) const;
  [[nodiscard]] bool is_sound(const Observation& reference, Likeness likeness) const;
  [[nodiscard]] bool is_similar(const Sighting& seen, const Symptom& symptom) const;
  [[nodiscard]] bool adds_a_trait(const std::string& script) const;

  std::span<Worker> workers_;
  Case test_;
  std::string prefix_;
  Parties parties_;
  const ReduceOptions& options_;
  bool is_patient_ = false;

  std::string script_;
  Sighting best_;
  Symptom symptom_;
  std::set<std::string> complaints_;
  std::set<std::string> specific_traits_;

  std::mutex mutex_;
  std::map<std::string, Sighting> held_;  // Until one of them is adopted.
};

}  // namespace simi::difftest
