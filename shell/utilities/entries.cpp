#include "shell/utilities/entries.h"

#include "shell/utilities/pathnames.h"

namespace simi::utilities {

CString directory_of(Run& run, std::string_view path) {
  return run.gateway.scratch.copy(directory_part(path));
}

bool have_distinct_names(Arguments paths) {
  constexpr size_t kMostPaths = 64;
  if (paths.size() > kMostPaths) return false;
  for (size_t i = 0; i < paths.size(); ++i) {
    for (const CString earlier : paths.first(i)) {
      if (last_component(earlier) == last_component(paths[i])) return false;
    }
  }
  return true;
}

Result<> check_free_name(Run& run, CString path) {
  sys::FileStatus status;
  if (!ends_in_plain_name(path)) return kForProgram;
  const Result<> found = run.gateway.get_status(path, status, false);
  if (found.error().code() != ENOENT) return found ? Error{EEXIST} : found;
  return run.has_effects() ? UtilityGateway::check_new_entry_in(directory_of(run, path)) : Result<>();
}

}  // namespace simi::utilities
