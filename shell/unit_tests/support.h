// What every unit test of the shell includes.
#pragma once

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ostream>  // doctest prints a string_view through it.
#include <random>
#include <string>
#include <string_view>

namespace simi::testing {

// Choices that are the same on every run and with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  template <class T, size_t kCount>
  const T& pick(const T (&choices)[kCount]) {
    return choices[below(kCount)];
  }
  // Up to `most` of the pieces, joined.
  template <size_t kCount>
  std::string text(const std::string_view (&pieces)[kCount], size_t most) {
    std::string text;
    for (size_t count = below(most + 1); count > 0; --count) text += pick(pieces);
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

inline std::string repeated(std::string_view piece, size_t count) {
  std::string text(piece);
  while (text.size() < piece.size() * count) text += text;
  text.resize(piece.size() * count);
  return text;
}

}  // namespace simi::testing
