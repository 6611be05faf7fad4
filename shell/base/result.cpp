#include "shell/base/result.h"

#include <cstring>
#include <string>

#include "shell/base/text.h"

namespace simi {
namespace {

struct Description {
  size_t owners;
  std::string text;
};

Description* description_at(uintptr_t bits) {
  return reinterpret_cast<Description*>(bits);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

[[gnu::noinline]] void Error::retain(uintptr_t bits) { ++description_at(bits)->owners; }

[[gnu::noinline]] void Error::release(uintptr_t bits) {
  if (bits > kLargestCode && --description_at(bits)->owners == 0) delete description_at(bits);
}

std::string_view Error::message() const {
  return bits_ > kLargestCode ? std::string_view(description_at(bits_)->text) : std::strerror(code());
}

Error error(Pieces description) {
  Error described(0);
  described.bits_ = reinterpret_cast<uintptr_t>(new Description{1, join(description)});
  return described;
}

Error error(std::string_view description) { return error({description}); }

Error error(std::string_view what, std::string_view why) { return error({abbreviated(what), ": ", why}); }

Error error(std::string_view what, const Error& why) { return error(what, why.message()); }

}  // namespace simi
