#include "shell/base/list.h"

#include <numeric>

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("a list keeps its items as it grows, also when it is given one of its own") {
  List<int64_t> list(1, 7);
  for (int i = 0; i < 1000; ++i) list.push_back(list.front());
  CHECK(std::accumulate(list.begin(), list.end(), int64_t{0}) == 7007);
  list.cut_at(&list[3]);
  list.pop_back();
  CHECK(list.size() == 2);
}

TEST_CASE("a list that is assigned another has only that one's items") {
  List<char> list(5, 'a');
  list = List<char>(2, 'b');
  CHECK(std::string_view(list.data(), list.size()) == "bb");
}

}  // namespace
}  // namespace simi
