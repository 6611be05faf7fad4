#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

// The parents that `mkdir -p` makes get u+wx whatever the mask is, which takes more than a plain mkdir.
bool mask_suits_parents(UtilityGateway& gateway) {
  const Result<mode_t> mask = gateway.mode_mask();
  return mask && (*mask & (S_IWUSR | S_IXUSR)) == 0;
}

// If it fails midway, the program would have made the same parents.
Result<> make_with_parents(UtilityGateway& gateway, const std::string& path, int levels_left) {
  if (gateway.is_directory(path).value_or(false)) return {};
  if (!ends_in_plain_name(path) || levels_left == 0) return kForProgram;
  const Result<> made = gateway.make_directory(path);
  if (made.error().code() != ENOENT || !mask_suits_parents(gateway)) return made;
  SIMI_TRY(make_with_parents(gateway, std::string(parent_of(path)), levels_left - 1));
  return gateway.make_directory(path);
}

}  // namespace

Result<int> mkdir(Run& run) {
  constexpr int kMostLevels = 16;
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "p"));
  if (options.operands.empty()) return kForProgram;
  for (const CString& operand : options.operands) {
    const std::string path(without_trailing_slashes(operand));
    const Result<> made = options.has('p') ? make_with_parents(run.gateway, path, kMostLevels)
                                           : run.gateway.make_directory(operand);
    if (!made) return run.leave_to_program(options.operands, operand);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
