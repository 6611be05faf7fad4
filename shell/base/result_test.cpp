#include "shell/base/result.h"

#include <string>

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

template <class T>
concept GivesValue = requires {
  *std::declval<T>();
};

static_assert(GivesValue<Result<int>&> && !GivesValue<Result<int>>, "a temporary cannot have been checked");

Result<std::string> passed_on(std::string_view description) {
  const Result<int> failed = error(description);
  SIMI_TRY(failed);
  return std::string();
}

TEST_CASE("each error keeps its own text") {
  const Error first = error("first");
  const Result<std::string> second = passed_on("second");
  const Error third = error("third", first);
  CHECK(first.message() == "first");
  CHECK(second.error().message() == "second");
  CHECK(third.message() == "third: first");
}

TEST_CASE("a copy of an error outlives the original") {
  Error copy(EPERM);
  {
    const Error original = error("text");
    copy = original;
  }
  CHECK(copy.code() == Error::kDescribed);
  CHECK(copy.message() == "text");
}

TEST_CASE("a failure gives a default only when asked for one") {
  CHECK(Result<int>(Error(ENOENT)).value_or(7) == 7);
  CHECK(Result<int>(3).value_or(7) == 3);
}

}  // namespace
}  // namespace simi
