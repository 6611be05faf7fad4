// Arithmetic without a shell: the variables are plain numbers in a map.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/arith/expression.h"

namespace simi::testing {

using Numbers = std::map<std::string, int64_t>;

class Calculator final : arith::Variables {
 public:
  Numbers numbers;

  // Nothing on an error. The digit at each of `offsets` is passed as an argument.
  std::optional<int64_t> evaluate(std::string_view text, std::span<const size_t> offsets = {}) {
    SymbolTable names;
    Arena arena;
    const Result<const arith::Expression*> compiled = arith::compile(arena, names, text, offsets);
    compiled_ = static_cast<bool>(compiled);
    std::vector<int64_t> arguments;
    for (const size_t offset : offsets) arguments.push_back(text[offset] - '0');
    const Result<int64_t> value =
        compiled ? arith::evaluate(**compiled, *this, arguments.data()) : compiled.error();
    message_ = value ? "" : value.error().message();
    return value ? std::optional(*value) : std::nullopt;
  }

  // These describe the latest expression.
  [[nodiscard]] bool compiled() const { return compiled_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  Result<int64_t> read_number(Symbol* name) override {
    const auto found = numbers.find(std::string(name->name()));
    return found == numbers.end() ? 0 : found->second;
  }
  Result<> write_number(Symbol* name, int64_t value) override {
    numbers[std::string(name->name())] = value;
    return {};
  }

  bool compiled_ = false;
  std::string message_;
};

}  // namespace simi::testing
