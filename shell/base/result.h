// Failure as a returned value. Low layers describe an error; the layer that knows its consequence reports it.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

// Lets a small class with a destructor travel in registers.
#if __has_cpp_attribute(clang::trivial_abi)
#define SIMI_IN_REGISTERS [[clang::trivial_abi]]
#else
#define SIMI_IN_REGISTERS
#endif
// Once these are inlined, the compiler drops all that concerns ownership from the path without errors.
#define SIMI_INLINE [[gnu::always_inline]]

namespace simi {

// Pieces of text to be joined, as in `error({name, ": is read only"})`.
using Pieces = std::initializer_list<std::string_view>;

// An errno value, or a description that its copies own together. It is one word, so the path without errors
// pays little for it.
class SIMI_IN_REGISTERS Error {
 public:
  static constexpr int kDescribed = -1;

  // 0 stands for no error.
  SIMI_INLINE constexpr explicit Error(int code) : bits_(static_cast<uintptr_t>(code)) {}
  SIMI_INLINE Error(const Error& other) : bits_(other.bits_) {
    if (bits_ > kLargestCode) retain(bits_);
  }
  SIMI_INLINE Error(Error&& other) noexcept : bits_(other.bits_) { other.bits_ = 0; }
  SIMI_INLINE Error& operator=(Error other) noexcept {
    std::swap(bits_, other.bits_);
    return *this;
  }
  SIMI_INLINE constexpr ~Error() {
    if (bits_ != 0 && !is_known_code()) release(bits_);
  }

  SIMI_INLINE explicit operator bool() const { return bits_ != 0; }
  SIMI_INLINE [[nodiscard]] int code() const {
    return bits_ > kLargestCode ? kDescribed : static_cast<int>(bits_);
  }
  // Valid for as long as this error is.
  [[nodiscard]] std::string_view message() const;

 private:
  friend Error error(Pieces description);

  static constexpr uintptr_t kLargestCode = 4095;

  // Whether the compiler can tell that there is no description.
  SIMI_INLINE [[nodiscard]] constexpr bool is_known_code() const {
    return __builtin_constant_p(bits_ <= kLargestCode) && bits_ <= kLargestCode;
  }
  static void retain(uintptr_t bits);
  static void release(uintptr_t bits);

  uintptr_t bits_;  // The code, or the description's address.
};

Error error(Pieces description);
Error error(std::string_view description);
// "what: why".
Error error(std::string_view what, const Error& why);
Error error(std::string_view what, std::string_view why);

template <class T = void>
class Result;

template <>
class SIMI_IN_REGISTERS [[nodiscard]] Result<void> {
 public:
  SIMI_INLINE Result() = default;
  SIMI_INLINE Result(const Result&) = default;
  SIMI_INLINE Result(Result&&) = default;
  SIMI_INLINE Result& operator=(const Result&) = default;
  SIMI_INLINE Result& operator=(Result&&) = default;
  SIMI_INLINE ~Result() = default;
  SIMI_INLINE Result(Error error) : error_(std::move(error)) {}

  SIMI_INLINE explicit operator bool() const { return !error_; }
  // Its code is 0 after a success.
  SIMI_INLINE [[nodiscard]] const Error& error() const& { return error_; }
  SIMI_INLINE [[nodiscard]] Error&& error() && { return std::move(error_); }
  // For SIMI_TRY alone. The result is about to end, so the error need not be copied. It stays a failure.
  SIMI_INLINE [[nodiscard]] Error pass_on() const {
    Error passed = std::move(error_);
    error_ = Error(ECANCELED);
    return passed;
  }

 private:
  mutable Error error_{0};
};

template <class T>
class SIMI_IN_REGISTERS [[nodiscard]] Result : public Result<void> {
 public:
  SIMI_INLINE Result(T value) : held_{std::move(value)} {}
  SIMI_INLINE Result(Error error) : Result<void>(std::move(error)) {}
  SIMI_INLINE Result(const Result&) = default;
  SIMI_INLINE Result(Result&&) = default;
  SIMI_INLINE Result& operator=(const Result&) = default;
  SIMI_INLINE Result& operator=(Result&&) = default;
  SIMI_INLINE ~Result() = default;

  // A failure has no value, and asking for it stops the program. A temporary cannot have been checked.
  SIMI_INLINE T& operator*() & { return *value_in(*this); }
  SIMI_INLINE const T& operator*() const& { return *value_in(*this); }
  SIMI_INLINE T* operator->() & { return value_in(*this); }
  SIMI_INLINE const T* operator->() const& { return value_in(*this); }
  void operator*() const&& = delete;
  void operator->() const&& = delete;

  [[nodiscard]] T value_or(T otherwise) const {
    if (*this) return held_.value;
    return otherwise;
  }

 private:
  SIMI_INLINE static auto* value_in(auto& result) {
    if (!result) __builtin_trap();
    return &result.held_.value;
  }

  // A failure leaves a plain value unwritten.
  union Plain {
    SIMI_INLINE Plain() {}
    SIMI_INLINE Plain(T given) : value(given) {}
    T value;
  };
  struct Constructed {
    T value{};
  };

  std::conditional_t<std::is_trivially_copyable_v<T>, Plain, Constructed> held_;
};

}  // namespace simi

// Returns from the enclosing function with the error, if the expression gives one. A result that outlives the
// function loses its error by that, so pass a copy of such a one.
#define SIMI_TRY(...)                                        \
  do {                                                       \
    if (auto&& tried = (__VA_ARGS__); !tried) [[unlikely]] { \
      return tried.pass_on();                                \
    }                                                        \
  } while (false)
