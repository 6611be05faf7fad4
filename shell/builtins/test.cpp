// The expressions of `test`, `[` and `[[`.
#include "shell/builtins/builtins.h"
#include "shell/builtins/test_primaries.h"
#include "shell/pattern/pattern.h"
#include "shell/sys/stack.h"

namespace simi::builtins {
namespace {

class Expression {
 public:
  // `masks` is null except for `[[`.
  Expression(Call& call, Arguments words, const Mask* const* masks)
      : call_(call), words_(words), masks_(masks), end_(words.size()) {}

  // XCU test: with up to four arguments, their number decides what each one is.
  Result<bool> evaluate() {
    const size_t count = end_ - at_;
    if (count <= 1) return count == 1 && !words_[at_].empty();
    // In `[[ ( $x ) ]]` the parentheses are operators, whatever the value.
    if (count == 3 && !(masks_ && words_[at_] == "(" && masks_[at_][0] == kUnquoted)) {
      if (const Comparison comparison = comparison_at(at_ + 1); comparison != Comparison::kNone) {
        return compare(comparison);
      }
      if (is_and(at_ + 1)) return !words_[at_].empty() && !words_[at_ + 2].empty();
      if (is_or(at_ + 1)) return !words_[at_].empty() || !words_[at_ + 2].empty();
    }
    // In `[[ ! a && b ]]` the negation binds more tightly, and for ash also in `[ ! a -a b ]`.
    if (count == 4 && !masks_ && words_[at_] == "!" && !call_.state.options.posix) {
      if (is_and(at_ + 2)) return words_[at_ + 1].empty() && !words_[at_ + 3].empty();
      if (is_or(at_ + 2)) return words_[at_ + 1].empty() || !words_[at_ + 3].empty();
    }
    if (count <= 4 && words_[at_] == "!" &&
        !(masks_ && count == 4 && comparison_at(at_ + 2) == Comparison::kNone)) {
      ++at_;
      return negated(evaluate());
    }
    if (count > 2 && count <= 4 && words_[at_] == "(" && words_[end_ - 1] == ")") {
      ++at_;
      --end_;
      return evaluate();
    }
    const Result<bool> result = disjunction();
    return result && at_ < end_ ? error(words_[at_], "unknown operand") : result;
  }

 private:
  static Result<bool> negated(Result<bool> result) { return result ? !*result : result; }

  [[nodiscard]] bool is_and(size_t at) const { return at < end_ && words_[at] == (masks_ ? "&&" : "-a"); }
  [[nodiscard]] bool is_or(size_t at) const { return at < end_ && words_[at] == (masks_ ? "||" : "-o"); }
  [[nodiscard]] Comparison comparison_at(size_t at) const {
    return at + 1 < end_ ? comparison_named(words_[at], masks_ != nullptr) : Comparison::kNone;
  }

  Result<bool> disjunction() {
    bool any = false;
    do {
      bool all = true;
      do {
        // `[[` does not test what cannot matter, so `[[ -n $x && $x -gt 0 ]]` is no error.
        const ScopedValue skipping(skips_, skips_ || (masks_ && (any || !all)));
        const Result<bool> value = primary();
        SIMI_TRY(value);
        all = all && *value;
      } while (is_and(at_) && ++at_);
      any = any || all;
    } while (is_or(at_) && ++at_);
    return any;
  }

  Result<bool> primary() {
    if (at_ == end_) return error("argument expected");
    if (stack_is_low()) return error(kTooDeep);
    if (const Comparison comparison = comparison_at(at_ + 1); comparison != Comparison::kNone) {
      return compare(comparison);
    }
    const std::string_view word = words_[at_++];
    if (at_ == end_) return !word.empty();
    if (word == "!") return negated(primary());
    if (word == "(") {
      const Result<bool> inner = disjunction();
      return inner && (at_ == end_ || words_[at_++] != ")") ? error("closing parenthesis expected") : inner;
    }
    if (!is_unary_primary(word)) return !word.empty();
    const CString operand = words_[at_++];
    return skips_ ? false : test_unary(call_, word[1], operand);
  }

  Result<bool> compare(Comparison comparison) {
    const size_t left = std::exchange(at_, at_ + 3);
    if (skips_) return false;
    if (!masks_ || comparison > Comparison::kOtherText) {
      return test_binary(call_, words_[left], comparison, words_[left + 2]);
    }
    const Pattern* pattern =
        Pattern::compile(call_.state.scratch, {words_[left + 2], masks_[left + 2]}, call_.state.utf8);
    return pattern->matches(words_[left]) == (comparison == Comparison::kSameText);
  }

  Call& call_;
  Arguments words_;
  const Mask* const* masks_;
  size_t at_ = 0;
  size_t end_;
  bool skips_ = false;
};

}  // namespace

BuiltinResult test(Call& call, Arguments arguments) {
  const Mask* const* const masks = call.masks;
  Arguments words = arguments.subspan(1);
  if (arguments[0][0] == '[') {
    const std::string_view closer("]]", arguments[0].size());
    if (words.empty() || words.back() != closer) return error({"missing ", closer});
    words = words.first(words.size() - 1);
  }
  const Result<bool> result = Expression(call, words, masks ? masks + 1 : nullptr).evaluate();
  SIMI_TRY(result);
  return Outcome(!*result);
}

}  // namespace simi::builtins
