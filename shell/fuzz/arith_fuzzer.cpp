// Evaluates the input as an expression, and again in surroundings that must not change its value or effects.
#include <vector>

#include "shell/base/text.h"
#include "shell/fuzz/target.h"
#include "shell/unit_tests/calculator.h"

namespace simi::fuzz {
namespace {

struct Evaluation {
  bool compiled;
  std::optional<int64_t> value;
  testing::Numbers numbers;

  bool operator==(const Evaluation&) const = default;
};

Evaluation evaluate(std::string_view text, std::span<const size_t> offsets = {}) {
  testing::Calculator calculator;
  calculator.numbers = {{"a", 7}, {"b", -1}, {"c", INT64_MIN}, {"d", INT64_MAX}};
  const std::optional<int64_t> value = calculator.evaluate(text, offsets);
  require(value || !calculator.message().empty(), "an error has a message");
  return {calculator.compiled(), value, calculator.numbers};
}

void check_arguments(std::string_view text, const Evaluation& plain) {
  std::vector<size_t> offsets;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '1' || text[at] == '2') offsets.push_back(at);
  }
  const Evaluation with_arguments = evaluate(text, offsets);
  require(!with_arguments.compiled || with_arguments == plain, "an argument acts as the number itself");
}

void check_surroundings(std::string_view text, const Evaluation& plain) {
  require(evaluate(join({"0+(0+(0+(0+(0+(0+(0+(", text, ")))))))"})) == plain, "operands below it stay put");
  require(evaluate(join({"1 ? ", text, " : 1/0"})) == plain, "the chosen branch runs");
  require(evaluate(join({"0 && (", text, ")"})) == evaluate("0"), "a skipped operand does nothing");
}

}  // namespace
}  // namespace simi::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi::fuzz;
  const std::string_view text = as_text(data, size);
  const Evaluation plain = evaluate(text);
  check_arguments(text, plain);
  const bool is_blank = text.find_first_not_of(" \t\n\v\f\r") == std::string_view::npos;
  if (plain.compiled && !is_blank) check_surroundings(text, plain);
  return 0;
}
