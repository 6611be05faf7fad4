#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {

Decision uname(Run& run) {
  constexpr std::string_view kLetters = "snrvm";  // In the order of the output.
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, kLetters));
  if (!options.operands.empty()) return kForProgram;
  if (options.given.empty()) options.given.push_back({'s'});
  for (const char letter : kLetters) {
    if (!options.has(letter)) continue;
    const Result<std::string> name = UtilityGateway::system_name(letter);
    SIMI_TRY(name);
    if (!run.output.empty()) run.output.push_back(' ');
    run.output.append(*name);
  }
  run.output.push_back('\n');
  return run.print();
}

}  // namespace simi::utilities
