// Failure as a returned value. Low layers describe an error; the layer that knows its consequence reports it.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

namespace simi {

// Pieces of text to be joined, as in `error({name, ": is read only"})`.
using Pieces = std::initializer_list<std::string_view>;

// An errno value, or a description. It fits a register, so the path without errors pays nothing for it.
struct Error {
  static constexpr int kDescribed = -1;

  int code;

  // Valid until the next error is described.
  [[nodiscard]] std::string_view message() const;
};

Error error(Pieces description);
Error error(std::string_view description);
// "what: why".
Error error(std::string_view what, Error why);
Error error(std::string_view what, std::string_view why);

template <class T = void>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : code_(error.code) {}

  explicit operator bool() const { return code_ == 0; }
  [[nodiscard]] Error error() const { return {code_}; }
  T& operator*() { return value_; }
  const T& operator*() const { return value_; }
  T* operator->() { return &value_; }

 private:
  T value_{};
  int code_ = 0;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : code_(error.code) {}

  explicit operator bool() const { return code_ == 0; }
  [[nodiscard]] Error error() const { return {code_}; }

 private:
  int code_ = 0;
};

}  // namespace simi

// Returns from the enclosing function with the error, if the expression gives one.
#define SIMI_TRY(...)                                        \
  do {                                                       \
    if (auto&& tried = (__VA_ARGS__); !tried) [[unlikely]] { \
      return tried.error();                                  \
    }                                                        \
  } while (false)
