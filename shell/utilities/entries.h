// What the utilities that make and remove names have to know before they decide.
#pragma once

#include "shell/utilities/run.h"

namespace simi::utilities {

// The directory that `path` is an entry of. It lasts as long as the command does.
CString directory_of(Run& run, std::string_view path);
// Then no two of them are the same entry. It is false for more than a few.
bool have_distinct_names(Arguments paths);
// Succeeds if the name is free and, should it be no first effect, can be made.
Result<> check_free_name(Run& run, CString path);

}  // namespace simi::utilities
