// The oracle of `shrink --test`: a script is interesting if the user's command succeeds on it.
#pragma once

#include <chrono>
#include <string>

#include "difftest/sandbox/temporary_folder.h"
#include "difftest/shrink/reduce.h"

namespace simi::difftest {

class UserCommand final : public Oracle {
 public:
  // `command` is shell code. It gets each script after `prefix`, in a file called `file_name`: as $1 if it
  // uses that, and otherwise as a last argument.
  UserCommand(const std::string& command, std::string file_name, std::string prefix,
              std::chrono::milliseconds timeout, Deadline deadline);

  // Tries the original, which sets the timeout for the rest. Returns why it is not interesting, if so.
  std::optional<std::string> start(const std::string& script);

  bool holds(const std::string& script, Likeness likeness, unsigned lane) override;
  [[nodiscard]] std::chrono::milliseconds usual_time() const override { return usual_time_; }

 private:
  std::optional<std::string> objection(const std::string& script, std::chrono::milliseconds timeout,
                                       unsigned lane);

  std::string code_;
  std::string file_name_;
  std::string prefix_;
  std::chrono::milliseconds timeout_;
  std::chrono::milliseconds usual_time_{};
  Deadline deadline_;
  TemporaryFolder folder_;
};

}  // namespace simi::difftest
