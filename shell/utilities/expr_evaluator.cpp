#include "shell/utilities/expr_evaluator.h"

#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/cache.h"
#include "shell/utilities/regex.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

using Value = Result<std::string>;

// From the loosest to the tightest, with a space on both sides of each operator.
constexpr std::string_view kLevels[] = {" | ", " & ", " = != < <= > >= ", " + - ", " * / % ", " : "};
constexpr std::string_view kOtherTokens = " ( ) == length substr index match quote ";

bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && word.size() < 7 && !contains(word, ' ') &&
         list.find(join({" ", word, " "})) != std::string_view::npos;
}

std::string decimal(int64_t number) { return join({Decimal(number)}); }

// As every program reads an operand of arithmetic.
std::optional<int64_t> number_of(std::string_view text) {
  const std::string_view digits = drop(text, text.starts_with('-'));
  if (digits.size() > 18 || !std::all_of(digits.begin(), digits.end(), is_digit)) return std::nullopt;
  return parse_integer(text);
}

// Whether some programs would take the text for a number and some not, or would write that number otherwise.
bool is_doubtful(std::string_view text) {
  const std::optional<int64_t> number = number_of(text);
  if (number) return decimal(*number) != text;
  const auto may_be_in_number = [](char c) { return is_digit(c) || is_space(c) || c == '+' || c == '-'; };
  return std::any_of(text.begin(), text.end(), is_digit) &&
         std::all_of(text.begin(), text.end(), may_be_in_number);
}

// Programs differ over "00" and "-0".
Result<bool> is_null(std::string_view text) {
  if (text.empty() || text == "0") return true;
  if (text.find_first_not_of('0', text.starts_with('-')) == std::string_view::npos) return kForProgram;
  return false;
}

Value choose(char operation, std::string left, std::string right) {
  const Result<bool> left_is_null = is_null(left);
  const Result<bool> right_is_null = is_null(right);
  if (!left_is_null || !right_is_null) return kForProgram;
  if (operation == '&') return *left_is_null || *right_is_null ? decimal(0) : std::move(left);
  if (*left_is_null && right.empty()) return kForProgram;
  return std::move(*left_is_null ? right : left);
}

Value calculate(char operation, std::string_view left, std::string_view right) {
  const std::optional<int64_t> a = number_of(left);
  const std::optional<int64_t> b = number_of(right);
  if (!a || !b) return kForProgram;
  // With at most 18 digits each, only a product can overflow.
  if (operation == '+' || operation == '-') return decimal(operation == '+' ? *a + *b : *a - *b);
  int64_t product;
  if (operation == '*')
    return __builtin_mul_overflow(*a, *b, &product) ? Value(kForProgram) : decimal(product);
  if (*b == 0) return kForProgram;
  return decimal(operation == '/' ? *a / *b : *a % *b);
}

class Evaluator {
 public:
  Evaluator(Arguments words, bool has_plain_locale) : rest_(words), has_plain_locale_(has_plain_locale) {}

  Value whole() {
    Value value = level(0);
    return rest_.empty() ? std::move(value) : kForProgram;
  }

 private:
  CString take() { return std::exchange(rest_, rest_.subspan(1))[0]; }

  Value level(size_t index) {
    if (index == std::size(kLevels)) return primary();
    Value left = level(index + 1);
    while (left && !rest_.empty() && is_among(rest_[0], kLevels[index])) {
      const CString operation = take();
      Value right = level(index + 1);
      SIMI_TRY(right);
      left = contains("|&", operation[0])      ? choose(operation[0], std::move(*left), std::move(*right))
             : contains("+-*/%", operation[0]) ? calculate(operation[0], *left, *right)
             : operation == ":"                ? match(*left, *right)
                                               : compare(operation, *left, *right);
    }
    return left;
  }

  Value primary() {
    constexpr unsigned kDeepest = 8;
    if (rest_.empty()) return kForProgram;
    const CString word = take();
    if (word == "(" && depth_ < kDeepest) {
      const ScopedIncrement deeper(depth_);
      Value inner = level(0);
      return inner && (rest_.empty() || take() != ")") ? kForProgram : std::move(inner);
    }
    const auto holds_word = [&](std::string_view list) { return is_among(word, list); };
    const bool is_token =
        holds_word(kOtherTokens) || std::any_of(std::begin(kLevels), std::end(kLevels), holds_word);
    if (is_token || word.starts_with("--") || !is_ascii_text(word)) return kForProgram;
    return std::string(word);
  }

  [[nodiscard]] Value compare(std::string_view operation, std::string_view left,
                              std::string_view right) const {
    if (is_doubtful(left) || is_doubtful(right)) return kForProgram;
    const std::optional<int64_t> a = number_of(left);
    const std::optional<int64_t> b = number_of(right);
    const bool orders = operation[0] == '<' || operation[0] == '>';
    if (!(a && b) && orders && !has_plain_locale_) return kForProgram;
    const bool is_less = a && b ? *a < *b : left < right;
    if (left == right) return decimal(operation != "!=" && operation.ends_with('='));
    return decimal(orders ? is_less == (operation[0] == '<') : operation == "!=");
  }

  Value match(CString text, std::string_view pattern) {
    if (pattern.empty() || pattern[0] == '^') return kForProgram;
    const RegexDialect dialect{.has_plain_locale = has_plain_locale_};
    const char code = dialect.code();
    const Result<Regex*> regex = Cache<Regex>::get(join({{&code, 1}, pattern}), [&](Regex& fresh) {
      return fresh.assign(join({"^", pattern}), dialect);
    });
    SIMI_TRY(regex);
    const RegexFacts& facts = (*regex)->facts();
    if (facts.is_ambiguous) return kForProgram;
    RegexGroups groups;
    SIMI_TRY((*regex)->search(text, 0, &groups, effort_));
    return facts.groups > 0 ? std::string(groups[1]) : decimal(static_cast<int64_t>(groups[0].size()));
  }

  Arguments rest_;
  const bool has_plain_locale_;
  unsigned depth_ = 0;
  Effort effort_;
};

}  // namespace

Result<ExprValue> evaluate_expr(Arguments words, bool has_plain_locale) {
  Value value = Evaluator(words, has_plain_locale).whole();
  SIMI_TRY(value);
  const Result<bool> null = is_null(*value);
  SIMI_TRY(null);
  return ExprValue{std::move(*value), *null};
}

}  // namespace simi::utilities
