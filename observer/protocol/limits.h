// The quotas and deadlines of one observed case.
#pragma once

#include <chrono>

#include "observer/child.h"
#include "observer/streams.h"

namespace simi::observer {

struct Limits {
  std::size_t body_bytes = 16'384;
  std::size_t channel_bytes = 65'536;  // One sentinel byte more is read, to tell "full" from "over".
  std::size_t messages = 8;
  std::size_t attempts = 2;
  std::size_t read_bytes = 512;
  std::size_t output_file_bytes = kOutputLimit;
  std::chrono::milliseconds receive{1500};
  std::chrono::milliseconds final_wait = kFinalWait;
};

}  // namespace simi::observer
