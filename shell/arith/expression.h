// Arithmetic (XCU 2.6.4, with ash's additions), compiled to steps of a stack machine. All of it is 64-bit and
// wraps around.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shell/base/arena.h"
#include "shell/base/result.h"
#include "shell/base/symbol.h"

namespace simi::arith {

class Variables {
 public:
  virtual Result<int64_t> read_number(Symbol* name) = 0;
  virtual Result<> write_number(Symbol* name, int64_t value) = 0;

 protected:
  ~Variables() = default;
};

enum class Operation : uint8_t {
  kPushNumber,
  kPushVariable,
  kPushArgument,
  kStore,
  kNegate,
  kNot,
  kComplement,
  kToBoolean,
  kJump,
  kJumpIfZero,  // Pops the condition.
  kAndThen,     // Jumps if the top is zero, and otherwise pops it.
  kOrElse,      // The reverse.
  // Binary operations.
  kComma,
  kOr,
  kXor,
  kAnd,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kShiftLeft,
  kShiftRight,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kPower,
};

struct Step {
  Operation operation;
  bool has_number;  // A binary operation whose right operand is `number`, not the top of the stack.
  union {
    int64_t number;  // Also the index of an argument, or of the step to jump to.
    Symbol* name;
  };
};

struct Expression {
  std::span<const Step> steps;
  size_t depth;  // Of the stack that it needs.
};

// Each of `argument_offsets`, in rising order, is the place of a one-digit number that stands for an argument
// of `evaluate`. Compiling fails unless it is a token of its own.
Result<const Expression*> compile(Arena& arena, SymbolTable& names, std::string_view text,
                                  std::span<const size_t> argument_offsets = {});

Result<int64_t> evaluate(const Expression& expression, Variables& variables,
                         const int64_t* arguments = nullptr);

}  // namespace simi::arith
