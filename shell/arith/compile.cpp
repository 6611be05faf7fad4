// Precedence climbing over the characters of an expression.
#include <algorithm>

#include "shell/arith/expression.h"
#include "shell/base/text.h"
#include "shell/sys/stack.h"

namespace simi::arith {
namespace {

constexpr int kCommaLevel = 1;
constexpr int kAssignmentLevel = 2;
constexpr int kConditionalLevel = 3;

struct Operator {
  char spelling[3];
  uint8_t level;
  Operation operation;
  bool assigns;  // It has a form with `=`.
};

// Longer spellings come before their prefixes.
constexpr Operator kOperators[] = {
    {"+", 12, Operation::kAdd, true},
    {"-", 12, Operation::kSubtract, true},
    {"**", 14, Operation::kPower, false},
    {"*", 13, Operation::kMultiply, true},
    {"/", 13, Operation::kDivide, true},
    {"%", 13, Operation::kRemainder, true},
    {"<<", 11, Operation::kShiftLeft, true},
    {">>", 11, Operation::kShiftRight, true},
    {"<=", 10, Operation::kLessOrEqual, false},
    {">=", 10, Operation::kGreaterOrEqual, false},
    {"<", 10, Operation::kLess, false},
    {">", 10, Operation::kGreater, false},
    {"==", 9, Operation::kEqual, false},
    {"!=", 9, Operation::kNotEqual, false},
    {"&&", 5, Operation::kAndThen, false},
    {"||", 4, Operation::kOrElse, false},
    {"&", 8, Operation::kAnd, true},
    {"^", 7, Operation::kXor, true},
    {"|", 6, Operation::kOr, true},
    {"?", kConditionalLevel, Operation::kJumpIfZero, false},
    {",", kCommaLevel, Operation::kComma, false},
};

// Up to base 36 case does not matter; above it the digits are 0-9, a-z, A-Z, @ and _.
uint64_t digit_in(uint64_t base, char c) {
  if (c == '@' || c == '_') return c == '@' ? 62 : 63;
  return digit_value(c) + (base > 36 && c >= 'A' && c <= 'Z' ? 26 : 0);
}

class Compiler {
 public:
  Compiler(Arena& arena, SymbolTable& names, std::string_view text, std::span<const size_t> arguments)
      : arena_(arena), names_(names), text_(text), arguments_(arguments) {}

  Result<const Expression*> compile() {
    if (peek() == '\0') {
      push(Operation::kPushNumber, 0);
    } else {
      SIMI_TRY(expression(kCommaLevel));
    }
    peek();
    if (at_ < text_.size() || next_argument_ < arguments_.size()) return expected("an operator");
    return arena_.make(Expression{arena_.copy(std::span<const Step>(&step(0), count())), deepest_});
  }

 private:
  [[nodiscard]] char char_at(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  char peek() {
    while (is_space(char_at(at_))) ++at_;
    return char_at(at_);
  }
  bool accept(char c) { return peek() == c && ++at_; }

  Error expected(std::string_view what) {
    const std::string rest =
        at_ < text_.size() ? join({"\"", abbreviated(drop(text_, at_)), "\""}) : "the end";
    return error(
        {"arithmetic syntax error: expecting ", what, " at ", rest, " in \"", abbreviated(text_), "\""});
  }

  [[nodiscard]] size_t count() const { return steps_.size() / sizeof(Step); }
  Step& step(size_t index) { return reinterpret_cast<Step*>(steps_.data())[index]; }
  Step& emit(Operation operation, int64_t number = 0) {
    Step* const added = new (steps_.reserve(sizeof(Step))) Step{operation, false, {number}};
    steps_.set_size(steps_.size() + sizeof(Step));
    return *added;
  }
  Step& push(Operation operation, int64_t number) {
    deepest_ = std::max(deepest_, ++depth_);
    return emit(operation, number);
  }
  // Joins the value on the stack with the operand whose steps began at `operand`.
  void combine(Operation operation, size_t operand) {
    --depth_;
    if (count() == operand + 1 && step(operand).operation == Operation::kPushNumber) {
      step(operand).operation = operation;
      step(operand).has_number = true;
    } else {
      emit(operation);
    }
  }

  const Operator* peek_operator() {
    const char c = peek();
    if (c == '\0' || c == ')') return nullptr;
    for (const Operator& candidate : kOperators) {
      const char second = candidate.spelling[1];
      if (candidate.spelling[0] == c && (second == '\0' || second == char_at(at_ + 1))) return &candidate;
    }
    return nullptr;
  }
  static size_t size_of(const Operator& found) { return found.spelling[1] ? 2 : 1; }

  Result<> expression(int lowest) {
    SIMI_TRY(operand(lowest <= kAssignmentLevel));
    for (const Operator* found; (found = peek_operator()) && found->level >= lowest;) {
      at_ += size_of(*found);
      const size_t start = count();
      if (found->operation == Operation::kJumpIfZero) {
        SIMI_TRY(branches());
      } else if (found->operation == Operation::kAndThen || found->operation == Operation::kOrElse) {
        emit(found->operation);
        --depth_;
        SIMI_TRY(expression(found->level + 1));
        step(start).number = static_cast<int64_t>(count());
        emit(Operation::kToBoolean);
      } else {
        SIMI_TRY(expression(found->level + (found->operation != Operation::kPower)));
        combine(found->operation, start);
      }
    }
    return {};
  }

  // What follows the `?`.
  Result<> branches() {
    const size_t to_second = count();
    emit(Operation::kJumpIfZero);
    --depth_;
    SIMI_TRY(expression(kCommaLevel));
    if (!accept(':')) return expected("\":\"");
    const size_t to_end = count();
    emit(Operation::kJump);
    --depth_;
    step(to_second).number = static_cast<int64_t>(count());
    SIMI_TRY(expression(kAssignmentLevel));
    step(to_end).number = static_cast<int64_t>(count());
    return {};
  }

  Result<> operand(bool may_assign) {
    if (stack_is_low()) return error("arithmetic", kTooDeep);
    const char c = peek();
    if (is_digit(c)) return number();
    if (is_name_start(c)) return variable(may_assign);
    if (!contains("(+-!~", c)) return expected("a number or a name");
    const size_t after = ++at_;
    if (c == '(') {
      SIMI_TRY(expression(kCommaLevel));
      if (!accept(')')) return expected("\")\"");
      return {};
    }
    // `++` before anything but a name is two signs.
    if ((c == '+' || c == '-') && char_at(at_++) == c && is_name_start(peek())) {
      increment(name(), c);
      return {};
    }
    at_ = after;
    SIMI_TRY(operand(false));
    if (c != '+') emit(c == '-' ? Operation::kNegate : c == '!' ? Operation::kNot : Operation::kComplement);
    return {};
  }

  Symbol* name() {
    const size_t length = name_length(drop(text_, at_));
    at_ += length;
    return arena_.intern(names_, slice(text_, at_ - length, at_));
  }

  void increment(Symbol* target, char sign) {
    push(Operation::kPushVariable, 0).name = target;
    emit(Operation::kAdd, sign == '+' ? 1 : -1).has_number = true;
    emit(Operation::kStore).name = target;
  }

  Result<> variable(bool may_assign) {
    Symbol* const target = name();
    const char c = peek();
    if ((c == '+' || c == '-') && char_at(at_ + 1) == c) {
      at_ += 2;
      increment(target, c);
      emit(Operation::kAdd, c == '+' ? -1 : 1).has_number = true;
      return {};
    }
    const Operator* const found = peek_operator();
    const bool modifies = may_assign && found && found->assigns && char_at(at_ + size_of(*found)) == '=';
    const bool replaces = may_assign && !found && c == '=';
    if (!replaces) push(Operation::kPushVariable, 0).name = target;
    if (!modifies && !replaces) return {};
    at_ += modifies ? size_of(*found) + 1 : 1;
    const size_t start = count();
    SIMI_TRY(expression(kAssignmentLevel));
    if (modifies) combine(found->operation, start);
    emit(Operation::kStore).name = target;
    return {};
  }

  Result<> number() {
    const size_t start = at_;
    const auto in_number = [&] {
      return is_name_char(char_at(at_)) || char_at(at_) == '@' || char_at(at_) == '#';
    };
    uint64_t base = text_[at_] == '0' ? 8 : 10;
    if (base == 8 && (char_at(at_ + 1) | 0x20) == 'x') {  // As in ash, `0x` alone is 0.
      base = 16;
      at_ += 2;
    }
    uint64_t value = 0;
    for (bool may_be_base = base == 10; in_number(); ++at_) {
      if (text_[at_] == '#' && may_be_base && value >= 2 && value <= 64) {
        base = std::exchange(value, 0);
        may_be_base = false;
      } else if (const uint64_t digit = digit_in(base, text_[at_]); digit < base && text_[at_] != '#') {
        value = value * base + digit;
      } else {
        return expected(join({"a digit in base ", Decimal(static_cast<int64_t>(base))}));
      }
    }
    if (next_argument_ < arguments_.size() && arguments_[next_argument_] == start && at_ == start + 1) {
      push(Operation::kPushArgument, static_cast<int64_t>(next_argument_++));
    } else {
      push(Operation::kPushNumber, static_cast<int64_t>(value));
    }
    return {};
  }

  Arena& arena_;
  SymbolTable& names_;
  std::string_view text_;
  std::span<const size_t> arguments_;
  size_t at_ = 0;
  size_t next_argument_ = 0;
  Buffer steps_;
  size_t depth_ = 0;
  size_t deepest_ = 0;
};

}  // namespace

Result<const Expression*> compile(Arena& arena, SymbolTable& names, std::string_view text,
                                  std::span<const size_t> argument_offsets) {
  return Compiler(arena, names, text, argument_offsets).compile();
}

}  // namespace simi::arith
