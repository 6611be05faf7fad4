#include "difftest/generate/program.h"

#include "difftest/generate/grammar.h"
#include "difftest/generate/rules.h"

namespace simi::difftest {

std::string generate_program(std::uint64_t seed) {
  static const Grammar grammar(std::string(kCommandRules) + kWordRules);
  return grammar.derive("program", seed);
}

std::string generate_process_program(std::uint64_t seed) {
  static const Grammar grammar(kProcessRules);
  return grammar.derive("program", seed);
}

std::string generate_posix_program(std::uint64_t seed, const std::vector<std::string>& flags) {
  static const Grammar grammar(std::string(kPosixCommandRules) + kPosixCheckRules + kPosixWordRules +
                               kAshCheckRules);
  return grammar.derive("program", seed, flags);
}

}  // namespace simi::difftest
