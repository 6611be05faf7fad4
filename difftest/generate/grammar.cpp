#include "difftest/generate/grammar.h"

#include <limits>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>

#include "difftest/generate/quoting.h"

namespace simi::difftest {
namespace {

constexpr std::string_view kOpen = "«";
constexpr std::string_view kClose = "»";
constexpr unsigned kMaxDepth = 4;

std::string with_white_space(std::string text) {
  for (auto [mark, meaning] : {std::pair<std::string_view, const char*>{"¶", "\n"}, {"→", "\t"}}) {
    for (std::size_t at = 0; (at = text.find(mark)) != std::string::npos;) {
      text.replace(at, mark.size(), meaning);
    }
  }
  return text;
}

}  // namespace

class Grammar::Derivation {
 public:
  Derivation(const Grammar& grammar, std::uint64_t seed) : grammar_(grammar), random_(seed) {}

  std::string expand(const std::string& rule, Flags flags, unsigned depth) {
    const Alternative& alternative = choose(rule, flags, depth);
    std::map<std::string, std::string> bound;
    std::string text;
    for (const Piece& piece : alternative.pieces) {
      text += piece.literal;
      if (piece.rule.empty()) continue;
      if (piece.rule == "#" && !bound.contains("#")) bound["#"] = std::to_string(++last_number_);
      std::string part = bound.contains(piece.rule) ? bound[piece.rule]
                                                    : expand(piece.rule, (flags | piece.set) & ~piece.clear,
                                                             depth + alternative.deep);
      if (!piece.binding.empty()) bound[piece.binding] = part;
      text += piece.quote ? piece.quote(part) : part;
    }
    return text;
  }

 private:
  static unsigned weight_of(const Alternative& alternative, Flags flags, unsigned depth) {
    if ((flags & alternative.required) != alternative.required || (flags & alternative.forbidden)) return 0;
    const unsigned room = alternative.deep ? kMaxDepth - depth : kMaxDepth;
    return alternative.weight * room * room;
  }

  const Alternative& choose(const std::string& rule, Flags flags, unsigned depth) {
    const std::vector<Alternative>& alternatives = grammar_.rules_.at(rule);
    unsigned total = 0;
    for (const Alternative& alternative : alternatives) total += weight_of(alternative, flags, depth);
    if (total == 0) throw std::logic_error("grammar: no alternative of '" + rule + "' applies");
    // The engine's numbers are fixed by the C++ standard; those of its distributions are not.
    std::uint64_t ticket = random_() % total;
    auto chosen = alternatives.begin();
    while (ticket >= weight_of(*chosen, flags, depth)) ticket -= weight_of(*chosen++, flags, depth);
    return *chosen;
  }

  const Grammar& grammar_;
  std::mt19937_64 random_;
  unsigned last_number_ = 0;
};

Grammar::Grammar(const std::string& rules) {
  std::istringstream lines(rules);
  std::vector<Alternative>* rule = nullptr;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string first;
    if (!(words >> first) || first.starts_with('#')) continue;
    if (line.starts_with(' ') && rule) {
      rule->push_back(parse_alternative(line));
      continue;
    }
    if (!first.ends_with(':')) throw std::invalid_argument("grammar: expected a rule: " + line);
    first.pop_back();
    rule = &rules_[first];
    for (std::string word; words >> word;) rule->push_back(parse_alternative("1 | " + word));
  }
  for (const auto& [name, alternatives] : rules_) {
    for (const Alternative& alternative : alternatives) check_references(alternative);
  }
}

std::string Grammar::derive(const std::string& rule, std::uint64_t seed,
                            const std::vector<std::string>& flags) const {
  Flags set = 0;
  for (const std::string& name : flags) set |= flags_.at(name);
  return Derivation(*this, seed).expand(rule, set, 0);
}

Grammar::Flags Grammar::flag(const std::string& name) {
  if (flags_.size() == std::numeric_limits<Flags>::digits)
    throw std::invalid_argument("grammar: too many flags");
  return flags_.try_emplace(name, Flags{1} << flags_.size()).first->second;
}

Grammar::Alternative Grammar::parse_alternative(const std::string& line) {
  Alternative alternative;
  const std::size_t bar = line.find(" |");
  std::istringstream head(line.substr(0, bar));
  if (bar == std::string::npos || !(head >> alternative.weight)) {
    throw std::invalid_argument("grammar: expected WEIGHT | TEXT: " + line);
  }
  for (std::string condition; head >> condition;) {
    if (condition == "deep") {
      alternative.deep = true;
    } else if (condition.starts_with('!')) {
      alternative.forbidden |= flag(condition.substr(1));
    } else {
      alternative.required |= flag(condition);
    }
  }
  const std::string text = with_white_space(line.substr(std::min(bar + 3, line.size())));
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t open = text.find(kOpen, at);
    Piece& piece = alternative.pieces.emplace_back(Piece{.literal = text.substr(at, open - at)});
    if (open == std::string::npos) break;
    const std::size_t close = text.find(kClose, open);
    if (close == std::string::npos) throw std::invalid_argument("grammar: unclosed reference: " + line);
    parse_reference(text.substr(open + kOpen.size(), close - open - kOpen.size()), piece);
    at = close + kClose.size();
  }
  return alternative;
}

void Grammar::parse_reference(const std::string& reference, Piece& piece) {
  static const std::map<std::string, decltype(Piece::quote)> quoters = {
      {"single", single_quoted}, {"double", double_quoted}, {"backquoted", backquoted}};
  std::istringstream words(reference);
  words >> piece.rule;
  if (const std::size_t equals = piece.rule.find('='); equals != std::string::npos) {
    piece.binding = piece.rule.substr(0, equals);
    piece.rule.erase(0, equals + 1);
  }
  for (std::string word; words >> word;) {
    if (word.starts_with('+')) {
      piece.set |= flag(word.substr(1));
    } else if (word.starts_with('-')) {
      piece.clear |= flag(word.substr(1));
    } else if (quoters.contains(word)) {
      piece.quote = quoters.at(word);
    } else {
      throw std::invalid_argument("grammar: unknown modifier: " + word);
    }
  }
}

void Grammar::check_references(const Alternative& alternative) const {
  std::set<std::string> local = {"", "#"};
  for (const Piece& piece : alternative.pieces) {
    if (!rules_.contains(piece.rule) && !local.contains(piece.rule)) {
      throw std::invalid_argument("grammar: no such rule: " + piece.rule);
    }
    local.insert(piece.binding);
  }
}

}  // namespace simi::difftest
