// The child's side of a campaign case.
#pragma once

#include <string_view>

namespace simi::observer {

// Plays the named case in the current folder, which holds its opening.json. Throws if that record, or
// boundary.json at a release, is not yet there: the child is the witness that they come first.
void play(std::string_view case_name);

}  // namespace simi::observer
