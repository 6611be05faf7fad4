#include "shell/arith/expression.h"
#include "shell/base/buffer.h"

namespace simi::arith {
namespace {

uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) result *= exponent & 1 ? base : 1;
  return result;
}

// Sums and products are unsigned, where overflow is defined.
int64_t apply(Operation operation, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  switch (operation) {
    // clang-format off
    case Operation::kOr: return left | right;
    case Operation::kXor: return left ^ right;
    case Operation::kAnd: return left & right;
    case Operation::kEqual: return left == right;
    case Operation::kNotEqual: return left != right;
    case Operation::kLess: return left < right;
    case Operation::kLessOrEqual: return left <= right;
    case Operation::kGreater: return left > right;
    case Operation::kGreaterOrEqual: return left >= right;
    case Operation::kShiftLeft: return static_cast<int64_t>(a << b % 64);
    case Operation::kShiftRight: return left >> b % 64;
    case Operation::kAdd: return static_cast<int64_t>(a + b);
    case Operation::kSubtract: return static_cast<int64_t>(a - b);
    case Operation::kMultiply: return static_cast<int64_t>(a * b);
    case Operation::kDivide: return right == -1 ? static_cast<int64_t>(0 - a) : left / right;
    case Operation::kRemainder: return right == -1 ? 0 : left % right;
    case Operation::kPower: return static_cast<int64_t>(power(a, b));
    default: return right;
      // clang-format on
  }
}

}  // namespace

Result<int64_t> evaluate(const Expression& expression, Variables& variables, const int64_t* arguments) {
  int64_t small_stack[8];
  Buffer large_stack;
  int64_t* below = expression.depth <= std::size(small_stack)
                       ? small_stack
                       : reinterpret_cast<int64_t*>(large_stack.reserve(expression.depth * sizeof(int64_t)));
  int64_t top = 0;
  for (size_t next = 0; next < expression.steps.size();) {
    const Step& step = expression.steps[next++];
    switch (step.operation) {
      case Operation::kPushNumber:
        *below++ = std::exchange(top, step.number);
        break;
      case Operation::kPushArgument:
        *below++ = std::exchange(top, arguments[step.number]);
        break;
      case Operation::kPushVariable: {
        const Result<int64_t> value = variables.read_number(step.name);
        SIMI_TRY(value);
        *below++ = std::exchange(top, *value);
        break;
      }
      case Operation::kStore:
        SIMI_TRY(variables.write_number(step.name, top));
        break;
      case Operation::kNegate:
        top = apply(Operation::kSubtract, 0, top);
        break;
      case Operation::kNot:
        top = top == 0;
        break;
      case Operation::kComplement:
        top = ~top;
        break;
      case Operation::kToBoolean:
        top = top != 0;
        break;
      case Operation::kJump:
        next = step.number;
        break;
      case Operation::kJumpIfZero:
        if (std::exchange(top, *--below) == 0) next = step.number;
        break;
      case Operation::kAndThen:
      case Operation::kOrElse:
        if ((top == 0) == (step.operation == Operation::kAndThen)) {
          next = step.number;
        } else {
          top = *--below;
        }
        break;
      default: {
        const int64_t right = step.has_number ? step.number : std::exchange(top, *--below);
        if (right <= 0 && step.operation >= Operation::kDivide) [[unlikely]] {
          if (right == 0 && step.operation != Operation::kPower) return error("arithmetic", "divide by zero");
          if (right < 0 && step.operation == Operation::kPower) {
            return error("arithmetic", "exponent less than 0");
          }
        }
        top = apply(step.operation, top, right);
      }
    }
  }
  return top;
}

}  // namespace simi::arith
