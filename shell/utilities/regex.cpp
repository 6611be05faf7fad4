#include "shell/utilities/regex.h"

#include "shell/base/text.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
  return lower;
}

// Whether the locale or the case could make programs differ on it.
bool depends_on_program(const RegexFacts& facts, RegexDialect dialect) {
  // A locale may have collating elements: in Czech, `[^a]` matches "ch".
  if (!facts.is_portable || (facts.longest_bracket > 0 && !dialect.has_plain_locale)) return true;
  return dialect.ignores_case && (facts.has_class || facts.has_range_beyond_digits);
}

}  // namespace

Result<> Regex::assign(std::string_view source, RegexDialect dialect) {
  if (source.empty() || !is_ascii_text(source) || (dialect.ignores_case && !dialect.has_plain_locale)) {
    return kForProgram;
  }
  dialect_ = dialect;
  regex::Parts parts;
  if (dialect.is_fixed) {
    facts_.literal = source;
    facts_.is_literal = true;
  } else {
    Arena arena;
    const regex::Syntax syntax{dialect.is_extended, dialect.ignores_case, regex::Encoding::kAscii};
    if (!regex::read(source, syntax, arena, parts, facts_) || depends_on_program(facts_, dialect)) {
      return kForProgram;
    }
  }
  if (dialect.ignores_case) facts_.literal = in_lower_case(facts_.literal);
  if (facts_.is_ambiguous) {
    if (!automaton_.assign(std::move(parts), facts_, regex::Encoding::kAscii)) return kForProgram;
  } else if (!facts_.is_literal) {
    chain_.assign(parts);
  }
  return {};
}

size_t Regex::find_literal(std::string_view text, size_t from) const {
  const std::string_view literal = facts_.literal;
  if (!facts_.is_literal || !(facts_.anchors_start || facts_.anchors_end)) return text.find(literal, from);
  if (text.size() < from + literal.size()) return kNowhere;
  const size_t at = facts_.anchors_end ? text.size() - literal.size() : 0;
  return at >= from && !(facts_.anchors_start && at > 0) && drop(text, at).starts_with(literal) ? at
                                                                                                : kNowhere;
}

std::string_view Regex::clue() const {
  constexpr size_t kLongest = 32;  // So that looking for it takes linear time.
  return std::string_view(facts_.literal).substr(0, dialect_.ignores_case ? 0 : kLongest);
}

Result<bool> Regex::search(std::string_view text, size_t from, RegexGroups* groups, Effort& effort) {
  // At worst, most of a long literal is found at every position.
  SIMI_TRY(effort.spend((text.size() - from) / 16 * (facts_.literal.size() / 64)));
  const size_t found =
      dialect_.ignores_case ? find_literal(in_lower_case(text), from) : find_literal(text, from);
  if (found == kNowhere) return false;
  if (facts_.is_literal) {
    if (groups) (*groups)[0] = slice(text, found, found + facts_.literal.size());
    return true;
  }
  return facts_.is_ambiguous ? automaton_.search(text, from, groups ? groups->data() : nullptr, effort)
                             : chain_.search(text, from, groups, effort);
}

}  // namespace simi::utilities
