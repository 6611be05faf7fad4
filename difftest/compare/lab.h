// Runs cases under a control and candidates, and judges them.
// A failure of the lab itself throws; so does Ctrl-C, which main() turns into death by that signal.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "difftest/cases/source.h"
#include "difftest/compare/result.h"
#include "difftest/sandbox/shell_spec.h"

namespace simi::difftest {

class Image;
class Normalizer;
class Runner;
class Stage;

struct LabOptions {
  ShellSpec control;
  std::vector<ShellSpec> candidates;
  bool has_named_control = false;
  bool votes = false;  // The candidates' majority is the reference, and the control runs no case.
  std::chrono::milliseconds timeout{10'000};
  int confirmations = 3;  // How often a difference is run again.
  unsigned jobs = 1;
  bool sandboxed = true;
  std::vector<std::string> exposed;  // Further paths of the machine that the sandbox shows.
  std::vector<NormalizingRule> rules;
  bool strict = false;           // A pass that proves nothing gets the verdict kInconclusive.
  bool measures = false;         // The first candidate that can count the lines that it runs does.
  const Image* image = nullptr;  // The root to run in, in place of the machine's programs...
  Case directives;               // ...and what every case in it asks for.
};

// The shells, made ready for the sandbox. Shared by all threads.
class Lab {
 public:
  // Throws if a shell is missing or no sandbox can be made.
  explicit Lab(LabOptions options);
  ~Lab();

  const LabOptions& options() const { return options_; }
  // The shell that counts its lines, numbered as for Worker::observe.
  [[nodiscard]] std::optional<std::size_t> measured() const;

 private:
  friend class Worker;
  void try_shells() const;
  void choose_measured_shell();

  LabOptions options_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Normalizer> normalizer_;
};

// One thread's way into the lab.
class Worker {
 public:
  explicit Worker(const Lab& lab);
  Worker(Worker&& other) noexcept;
  ~Worker();

  [[nodiscard]] const Lab& lab() const { return lab_; }

  // One run in a fresh sandbox, normalised. Shell 0 is the control, 1 the first candidate.
  Observation observe(const Case& test, std::size_t shell);

  // Runs every shell, confirms each difference and gives the verdicts.
  Comparison compare(const Case& test);

 private:
  void normalize(const Case& test, Observation& seen) const;
  std::string why_inconclusive(const Case& test, const Observation& control);

  const Lab& lab_;
  std::unique_ptr<Runner> runner_;
};

// One for each job.
std::vector<Worker> make_workers(const Lab& lab);

// Compares every case of `source` on all cores. `sink` gets the results in the source's order, one at a time.
void compare_all(const Lab& lab, const CaseSource& source,
                 const std::function<void(const Case&, const Comparison&)>& sink);

}  // namespace simi::difftest
