// Random expression trees are written out with as few parentheses as C's grammar allows, and the shell's
// result for the text is compared with a direct evaluation of the tree in 128 bits.
#include <sstream>
#include <stdexcept>

#include "shell/unit_tests/calculator.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

using testing::Dice;
using testing::Numbers;
using Wide = __int128;

enum Level { kComma, kAssignment, kConditional, kPower = 13, kPrefix, kPrimary };

struct Binary {
  std::string_view spelling;
  int level;
};

constexpr Binary kBinaries[] = {
    {",", kComma}, {"||", 3}, {"&&", 4}, {"|", 5},  {"^", 6},  {"&", 7},       {"==", 8},
    {"!=", 8},     {"<", 9},  {"<=", 9}, {">", 9},  {">=", 9}, {"<<", 10},     {">>", 10},
    {"+", 11},     {"-", 11}, {"*", 12}, {"/", 12}, {"%", 12}, {"**", kPower},
};

int64_t wrapped(Wide value) { return static_cast<int64_t>(value); }

int64_t power(Wide base, Wide exponent) {
  if (exponent < 0) throw std::domain_error("exponent");
  if (exponent == 0) return 1;
  const Wide root = power(base, exponent / 2);
  return wrapped(wrapped(root * root) * (exponent % 2 == 1 ? base : 1));
}

int64_t compute(std::string_view op, Wide a, Wide b) {
  if ((op == "/" || op == "%") && b == 0) throw std::domain_error("zero");
  if (op == "+") return wrapped(a + b);
  if (op == "-") return wrapped(a - b);
  if (op == "*") return wrapped(a * b);
  if (op == "/") return wrapped(a / b);
  if (op == "%") return wrapped(a % b);
  if (op == "**") return power(a, b);
  if (op == "<<") return wrapped(a * (Wide{1} << (b & 63)));
  if (op == ">>") return wrapped(a >> (b & 63));
  if (op == "&") return wrapped(a & b);
  if (op == "^") return wrapped(a ^ b);
  if (op == "|") return wrapped(a | b);
  if (op == "," || op.empty()) return wrapped(b);
  if (op == "!=") return a != b;
  return (a < b && op[0] == '<') || (a > b && op[0] == '>') || (a == b && op.back() == '=');
}

struct Node {
  enum Kind { kNumber, kVariable, kIncrement, kUnary, kBinary, kChoice, kAssign } kind;
  int level;
  std::string op;
  std::string name;
  int64_t number;
  std::vector<Node> operands;
};

Node random_node(Dice& dice, int depth) {
  constexpr int64_t kNumbers[] = {0,         0,        1, 1, 2, 3, 7, 10, 63, 64, 255, int64_t{1} << 32,
                                  INT64_MAX, INT64_MIN};
  constexpr const char* kNames[] = {"a", "b", "_c1"};
  constexpr const char* kSigns[] = {"+", "-", "!", "~"};
  constexpr const char* kAssignments[] = {"", "", "+", "-", "*", "/", "%", "<<", ">>", "&", "^", "|"};
  const size_t roll = dice.below(depth == 0 ? 6 : 24);
  if (roll < 3) return {.kind = Node::kNumber, .level = kPrimary, .number = dice.pick(kNumbers)};
  if (roll < 5) return {Node::kVariable, kPrimary, "", dice.pick(kNames)};
  if (roll < 6) {
    return {Node::kIncrement, dice.below(2) ? kPrefix : kPrimary, kSigns[dice.below(2)], dice.pick(kNames)};
  }
  const Binary& binary = dice.pick(kBinaries);
  Node node = roll < 9    ? Node{Node::kUnary, kPrefix, dice.pick(kSigns)}
              : roll < 11 ? Node{Node::kAssign, kAssignment, dice.pick(kAssignments), dice.pick(kNames)}
              : roll < 13 ? Node{Node::kChoice, kConditional}
                          : Node{Node::kBinary, binary.level, std::string(binary.spelling)};
  const int count = roll < 11 ? 1 : roll < 13 ? 3 : 2;
  for (int i = 0; i < count; ++i) node.operands.push_back(random_node(dice, depth - 1));
  return node;
}

// Operands are evaluated from left to right.
int64_t value_of(const Node& node, Numbers& numbers) {
  const auto operand = [&](size_t index) { return value_of(node.operands[index], numbers); };
  const int64_t before = node.name.empty() ? 0 : numbers[node.name];
  switch (node.kind) {
    case Node::kNumber:
      return node.number;
    case Node::kVariable:
      return before;
    case Node::kIncrement:
      numbers[node.name] = compute(node.op, before, 1);
      return node.level == kPrefix ? numbers[node.name] : before;
    case Node::kAssign:
      return numbers[node.name] = compute(node.op, before, operand(0));
    case Node::kUnary:
      return node.op == "!"   ? operand(0) == 0
             : node.op == "~" ? ~operand(0)
                              : compute(node.op, 0, operand(0));
    case Node::kChoice:
      return operand(operand(0) != 0 ? 1 : 2);
    case Node::kBinary:
      break;
  }
  const int64_t left = operand(0);
  if (node.op == "&&") return left != 0 && operand(1) != 0;
  if (node.op == "||") return left != 0 || operand(1) != 0;
  return compute(node.op, left, operand(1));
}

class Writer {
 public:
  explicit Writer(Dice& dice) : dice_(dice) {}

  void write(const Node& node, int lowest) {
    const bool needs_parentheses = node.level < lowest;
    if (needs_parentheses) token("(");
    write_bare(node);
    if (needs_parentheses) token(")");
  }

  std::string text;
  std::vector<size_t> argument_offsets;

 private:
  void write_bare(const Node& node) {
    const bool is_power = node.level == kPower;
    switch (node.kind) {
      case Node::kNumber:
        return number(node.number);
      case Node::kVariable:
        return token(node.name);
      case Node::kIncrement:
        return token(node.level == kPrefix ? node.op + node.op + node.name : node.name + node.op + node.op);
      case Node::kAssign:
        token(node.name);
        token(node.op + "=");
        return write(node.operands[0], kAssignment);
      case Node::kUnary:
        token(node.op);
        return write(node.operands[0], kPrefix);
      case Node::kChoice:
        write(node.operands[0], kConditional + 1);
        token("?");
        write(node.operands[1], kComma);
        token(":");
        return write(node.operands[2], kConditional);
      case Node::kBinary:
        write(node.operands[0], node.level + is_power);
        token(node.op);
        return write(node.operands[1], node.level + !is_power);
    }
  }

  void number(int64_t value) {
    constexpr std::ios_base& (*kBases[])(std::ios_base&) = {std::dec, std::dec, std::oct, std::hex};
    std::ostringstream digits;
    digits << std::showbase << dice_.pick(kBases) << static_cast<uint64_t>(value);
    token(digits.str());
    if (digits.str().size() == 1 && dice_.below(2)) argument_offsets.push_back(text.size() - 1);
  }

  void token(std::string_view spelling) {
    const bool would_fuse = (spelling[0] == '+' || spelling[0] == '-') && text.ends_with(spelling[0]);
    if (would_fuse || dice_.below(3) == 0) text += ' ';
    text += spelling;
  }

  Dice& dice_;
};

TEST_CASE("an expression has the value and the effects that a reference evaluator gives its tree") {
  constexpr int kRounds = 20000;
  Dice dice(1);
  int failures = 0;
  for (int round = 0; round < kRounds; ++round) {
    const Node tree = random_node(dice, 1 + round % 5);
    Writer writer(dice);
    writer.write(tree, kComma);

    Numbers numbers{{"a", 5}, {"b", -1}, {"_c1", INT64_MIN}};
    testing::Calculator calculator;
    calculator.numbers = numbers;
    std::optional<int64_t> expected;
    try {
      expected = value_of(tree, numbers);
    } catch (const std::domain_error&) {
      ++failures;
    }
    const std::optional<int64_t> actual = calculator.evaluate(writer.text, writer.argument_offsets);
    if (!calculator.compiled() || actual != expected || calculator.numbers != numbers) {
      FAIL(writer.text, " gave ", actual.value_or(0), " for ", expected.value_or(0), " ",
           calculator.message());
    }
  }
  CHECK(failures > 0);
  CHECK(failures < kRounds / 4);
}

}  // namespace
}  // namespace simi
