#include "difftest/cases/line_ends.h"

#include <stdexcept>

#include "difftest/cases/text.h"

namespace simi::difftest {

std::string read_text(const std::filesystem::path& file) {
  std::string text = read_file(file);
  if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos)
    throw std::runtime_error(file.string() + ": its lines end in a bare carriage return");
  return text;
}

}  // namespace simi::difftest
