// Runs cases under a control and candidates, and judges them.
// A failure of the lab itself throws; so does Ctrl-C, which main() turns into death by that signal.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "difftest/cases/source.h"
#include "difftest/compare/result.h"
#include "difftest/sandbox/shell_spec.h"
#include "difftest/sandbox/site.h"

namespace simi::difftest {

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
  Site site;
  std::vector<std::string> exposed;  // Further paths of the machine that the sandbox shows.
  std::vector<NormalizingRule> rules;
  bool measures = false;  // The first candidate that can count the lines that it runs does.
  Directives directives;  // What every case asks for.

  // The control and then the candidates.
  [[nodiscard]] std::vector<ShellSpec> shells() const;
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
  void try_shells();
  void choose_measured_shell();

  LabOptions options_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Normalizer> normalizer_;
  std::vector<bool> runs_scripts_;  // For each shell: whether it ran `echo`.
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

  // What a shell prints within a second when it gets just these arguments.
  std::string ask(std::size_t shell, std::vector<std::string> arguments);

  // Runs every shell, confirms each difference and gives the verdicts.
  Comparison compare(const Case& test);

 private:
  class Appraisal;

  [[nodiscard]] std::chrono::milliseconds timeout_of(const Case& test) const;
  void normalize(const Case& test, Observation& seen) const;
  bool rejects_nonsense(std::size_t shell);

  const Lab& lab_;
  std::unique_ptr<Runner> runner_;
  std::map<std::size_t, bool> rejects_nonsense_;
};

// One for each job.
std::vector<Worker> make_workers(const Lab& lab);

// Compares every case of `source` on all cores. `sink` gets the results in the source's order, one at a time.
// `tick` is called every second, and never at the same time as `sink`.
void compare_all(const Lab& lab, const CaseSource& source,
                 const std::function<void(const Case&, const Comparison&)>& sink,
                 const std::function<void()>& tick);

}  // namespace simi::difftest
