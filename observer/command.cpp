#include "observer/command.h"

#include <fmt/core.h>

#include <cstring>

namespace simi::observer {

std::string describe(const Exit& exit) {
  if (!exit.is_signal()) return fmt::format("exit code {}", exit.number);
  const char* name = sigabbrev_np(exit.number);
  return name ? fmt::format("signal {} (SIG{})", exit.number, name) : fmt::format("signal {}", exit.number);
}

}  // namespace simi::observer
