#include "shell/base/buffer.h"

#include "shell/unit_tests/support.h"

namespace simi {
namespace {

TEST_CASE("copy_bytes copies exactly its size, whatever that is") {
  constexpr std::string_view kSource = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!#$%&";
  for (size_t size = 0; size <= kSource.size(); ++size) {
    std::string target(size + 2, '.');
    copy_bytes(target.data() + 1, kSource.data(), size);
    CHECK(target == "." + std::string(kSource.substr(0, size)) + ".");
  }
}

TEST_CASE("a buffer keeps its bytes as it grows") {
  Buffer buffer;
  std::string expected;
  for (size_t count = 0; count < 100; ++count) {
    buffer.append(std::to_string(count));
    buffer.append(count, '-');
    buffer.push_back('\0');
    expected += std::to_string(count) + std::string(count, '-') + '\0';
  }
  CHECK(buffer.view() == expected);
}

}  // namespace
}  // namespace simi
