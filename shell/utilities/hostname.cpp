#include "shell/utilities/run.h"

namespace simi::utilities {

Decision hostname(Run& run) {
  if (run.arguments.size() > 1) return kForProgram;
  const Result<std::string> name = UtilityGateway::system_name('n');
  SIMI_TRY(name);
  run.write_line(*name);
  return run.print();
}

}  // namespace simi::utilities
