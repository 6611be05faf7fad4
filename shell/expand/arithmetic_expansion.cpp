// Arithmetic expansion (XCU 2.6.4): compiling an expression once, and the values of its variables.
#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/expand/expander.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

constexpr size_t kMostArguments = 8;

// The value of text that is one decimal token wherever it stands: digits without a sign or a leading zero.
// Negative for any other text.
int64_t plain_number(std::string_view text) {
  if (text.empty() || text.size() > 18 || (text[0] == '0' && text.size() > 1)) return -1;
  int64_t number = 0;
  for (const char c : text) {
    if (!is_digit(c)) return -1;
    number = number * 10 + (c - '0');
  }
  return number;
}

}  // namespace

// `$x` in an expression is text, so the compiled form holds only while each such parameter is a plain number.
struct CompiledArithmetic {
  const arith::Expression* expression;  // Null if the word cannot be compiled ahead.
};

SIMI_RARE const CompiledArithmetic* Expander::compile_arithmetic(const Word& word) {
  static constexpr CompiledArithmetic kNotCompiled{};
  Buffer text;
  size_t offsets[kMostArguments];
  size_t count = 0;
  for (const WordPart& part : word.parts()) {
    if (part.kind == PartKind::kLiteral) {
      text.append(part.text());
      continue;
    }
    const bool is_parameter = part.kind >= PartKind::kVariable && part.kind <= PartKind::kSpecial;
    const bool is_computed =
        part.kind == PartKind::kVariable && part.name->slot<Variable>().role >= Role::kRandom;
    if (!is_parameter || is_computed || count == kMostArguments) return &kNotCompiled;
    offsets[count++] = text.size();
    text.push_back('1');
  }
  const auto expression =
      arith::compile(*shell_.tree, shell_.variables.names(), text.view(), {offsets, count});
  return expression ? shell_.tree->make(CompiledArithmetic{*expression}) : &kNotCompiled;
}

// Null if one of them is not a plain number.
const int64_t* Expander::arguments_of(const Word& word) {
  auto* const arguments = shell_.scratch.allocate_array<int64_t>(word.count);
  int64_t* next = arguments;
  for (const WordPart& part : word.parts()) {
    if (part.kind != PartKind::kLiteral && (*next++ = plain_number(value_of(part))) < 0) return nullptr;
  }
  return arguments;
}

Result<int64_t> Expander::evaluate(const CompiledWord& expression) {
  if (!expression.arithmetic && shell_.shortcuts) expression.arithmetic = compile_arithmetic(expression.word);
  const CompiledArithmetic* const compiled = expression.arithmetic;
  if (compiled && compiled->expression) {
    if (!expression.word.has_expansion) return arith::evaluate(*compiled->expression, *this);
    if (const int64_t* arguments = arguments_of(expression.word)) {
      return arith::evaluate(*compiled->expression, *this, arguments);
    }
  }
  if (stack_is_low()) return error("arithmetic", kTooDeep);
  const Result<std::string_view> text = expand_briefly(expression.word);
  SIMI_TRY(text);
  return evaluate(*text);
}

[[gnu::noinline]] Result<int64_t> Expander::evaluate(std::string_view expression) {
  // Variables that hold expressions can name each other over and over.
  SIMI_TRY(effects_.begin_work(expression.size() + ExpansionEffects::kLongText));
  const Arena::Scope scope(shell_.scratch);
  const auto compiled = arith::compile(shell_.scratch, shell_.variables.names(), expression);
  SIMI_TRY(compiled);
  return arith::evaluate(**compiled, *this);
}

Result<int64_t> Expander::read_number(Symbol* name) {
  const Variable& variable = shell_.variables.read(name);
  if (variable.has_number) return variable.number;
  if (const int64_t number = plain_number(variable.value()); number >= 0) return number;
  if (!variable.data && shell_.options.nounset && shell_.options.posix) {
    return error(name->name(), "parameter not set");
  }
  if (variable.size == 0) return 0;
  return evaluate(variable.value());
}

Result<> Expander::write_number(Symbol* name, int64_t value) {
  return shell_.variables.assign_number(name, value);
}

}  // namespace simi
