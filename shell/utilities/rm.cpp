#include <algorithm>

#include "shell/utilities/entries.h"
#include "shell/utilities/options.h"
#include "shell/utilities/pathnames.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr size_t kLargestTree = 32;

// Then removing one cannot make another go missing.
bool are_siblings(Arguments paths) {
  const auto is_beside_first = [&](CString path) { return parent_of(path) == parent_of(paths[0]); };
  return have_distinct_names(paths) && std::all_of(paths.begin(), paths.end(), is_beside_first);
}

}  // namespace

Decision rm(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "frR"));
  const Arguments paths = options.operands;
  const bool forces = options.has('f');
  // On a terminal it may ask first.
  if (!forces && (paths.empty() || run.gateway.may_have_terminal() || !are_siblings(paths)))
    return kForProgram;
  for (const CString path : paths) {
    sys::FileStatus status;
    const Result<> found =
        ends_in_plain_name(path) ? run.gateway.get_status(path, status, false) : kForProgram;
    if (forces && found.error().code() == ENOENT) continue;
    SIMI_TRY(found);
    const bool is_tree = S_ISDIR(status.st_mode);
    if (is_tree && !options.has('r') && !options.has('R')) return Error{EISDIR};
    if (is_tree || run.has_effects()) {
      SIMI_TRY(UtilityGateway::check_removal(directory_of(run, path), path, kLargestTree));
    }
    SIMI_TRY(run.plan({.kind = is_tree ? Effect::Kind::kRemoveTree : Effect::Kind::kRemoveFile,
                       .path = path,
                       .harmless_error = forces ? ENOENT : 0}));
  }
  return run.act();
}

}  // namespace simi::utilities
