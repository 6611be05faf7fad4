// One worker's wardens: one that makes a fresh sandbox for each run, and one for each shell's parse-only
// runs.
#pragma once

#include <map>
#include <memory>

#include "difftest/cases/case.h"
#include "difftest/sandbox/observation.h"
#include "difftest/sandbox/stage.h"

namespace simi::difftest {

enum class Start : std::uint8_t {
  kCase,
  kNothing,     // The result is the tree that the case starts with.
  kShellAlone,  // With the case's arguments, and none of the lab's.
};

class Runner {
 public:
  explicit Runner(const Stage& stage);
  ~Runner();

  // What keeps a case from running is in the result. Only a failure of the lab, or Interrupted, is thrown.
  Observation run(const Case& test, std::size_t shell, std::chrono::milliseconds timeout,
                  Start start = Start::kCase);

 private:
  class Warden;

  const Stage& stage_;
  std::string scratch_;
  std::string parsers_scratch_;
  std::map<std::size_t, std::unique_ptr<Warden>> parsers_;
  std::unique_ptr<Warden> executor_;
};

}  // namespace simi::difftest
