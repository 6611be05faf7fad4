#include "shell/utilities/entries.h"
#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr size_t kLongestName = 128;  // Every usual file system takes it.

// The parents that `mkdir -p` makes get u+wx whatever the mask is, which takes more than a plain mkdir.
bool mask_suits_parents(UtilityGateway& gateway) {
  return (gateway.mode_mask().value_or(S_IRWXU) & (S_IWUSR | S_IXUSR)) == 0;
}

// Returns whether the directory is still to be made.
Result<bool> plan_with_parents(Run& run, CString path, int levels_left) {
  sys::FileStatus status;
  const Result<> found = run.gateway.get_status(path, status, true);
  if (found && S_ISDIR(status.st_mode)) return false;
  // A link that leads nowhere takes the name too.
  if (found.error().code() != ENOENT || run.gateway.get_status(path, status, false) || levels_left == 0 ||
      !ends_in_plain_name(path) || last_component(path).size() > kLongestName) {
    return kForProgram;
  }
  const CString parent = directory_of(run, path);
  const Result<bool> parent_is_new = plan_with_parents(run, parent, levels_left - 1);
  SIMI_TRY(parent_is_new);
  if (*parent_is_new && !mask_suits_parents(run.gateway)) return kForProgram;
  if (!*parent_is_new && run.has_effects()) SIMI_TRY(UtilityGateway::check_new_entry_in(parent));
  SIMI_TRY(run.plan({.kind = Effect::Kind::kMakeDirectory, .path = path, .harmless_error = EEXIST}));
  return true;
}

}  // namespace

Decision mkdir(Run& run) {
  constexpr int kMostLevels = 16;
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "p"));
  if (options.operands.empty() || !(options.has('p') || have_distinct_names(options.operands))) {
    return kForProgram;
  }
  for (const CString operand : options.operands) {
    const CString path = run.gateway.scratch.copy(without_trailing_slashes(operand));
    if (options.has('p')) {
      SIMI_TRY(plan_with_parents(run, path, kMostLevels));
    } else {
      SIMI_TRY(check_free_name(run, path));
      SIMI_TRY(run.plan({Effect::Kind::kMakeDirectory, path}));
    }
  }
  return run.act();
}

}  // namespace simi::utilities
