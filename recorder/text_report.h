// The report that simi-trace prints.
#pragma once

#include <string>
#include <vector>

#include "recorder/profile.h"
#include "recorder/summary.h"

namespace simi::recorder {

// Each table has at most `top` rows.
std::string text_report(const Profile& profile, const Summary& summary, std::size_t top);

// A sentence for each thing that the record is known to lack.
std::vector<std::string> what_is_missing(const Profile& profile);

}  // namespace simi::recorder
