#include "recorder/profile.h"

#include "script_reader/text.h"

namespace simi::recorder {

bool is_sleep(std::string_view path) {
  return reader::last_name(path) == "sleep" || reader::last_name(path) == "usleep";
}

Name Profile::name(std::string_view text) {
  if (const auto known = names_.find(text); known != names_.end()) return &*known;
  name_bytes_ += text.size();
  return &*names_.emplace(text).first;
}

std::size_t Profile::bytes() const {
  constexpr std::size_t kEntry = 128;
  return name_bytes_ + kEntry * (names_.size() + tree_.size() + accounts.size() + calls.size() +
                                 programs.size() + endings.size());
}

}  // namespace simi::recorder
