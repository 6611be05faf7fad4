#include "shell/base/result.h"

#include <cstring>
#include <string>

#include "shell/base/text.h"

namespace simi {
namespace {

std::string& latest_description() {
  static auto* const text = new std::string;
  return *text;
}

}  // namespace

std::string_view Error::message() const {
  return code > 0 ? std::string_view(std::strerror(code)) : latest_description();
}

Error error(Pieces description) {
  latest_description() = join(description);
  return {Error::kDescribed};
}

Error error(std::string_view description) { return error({description}); }

Error error(std::string_view what, std::string_view why) { return error({abbreviated(what), ": ", why}); }

Error error(std::string_view what, Error why) { return error(what, why.message()); }

}  // namespace simi
