#include "shell/state/parameters.h"

#include "shell/base/text.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("parameters can be set from themselves, and a scope brings the outer ones back") {
  constexpr CString kOuter[] = {"a", "", "c"};
  constexpr CString kInner[] = {"x", "y"};
  Parameters parameters;
  const Parameters::Scope script(parameters, {});
  parameters.set(kOuter);
  parameters.shift(1);
  parameters.set(parameters.all());
  {
    const Parameters::Scope call(parameters, kInner);
    CHECK(join(parameters.all(), ",") == "x,y");
    parameters.set({});
    CHECK(parameters.all().empty());
  }
  CHECK(join(parameters.all(), ",") == ",c");
  CHECK(std::string_view(parameters.all()[1].data()) == "c");
}

}  // namespace
}  // namespace simi
