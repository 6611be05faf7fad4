#include <array>
#include <numeric>

#include "shell/base/text.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr int kCharacters = 128;

struct CharacterClass {
  char name[10];
  char members[8];  // As a string of this utility.
};

constexpr CharacterClass kClasses[] = {
    {"[:upper:]", "A-Z"}, {"[:lower:]", "a-z"},    {"[:digit:]", "0-9"},
    {"[:blank:]", "\t "}, {"[:space:]", "\t-\r "}, {"[:alpha:]", "A-Za-z"},
};

// One character, which may be an escape.
Result<char> take_character(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv\\";
  constexpr std::string_view kValues = "\a\b\f\n\r\t\v\\";
  const char first = text[0];
  text.remove_prefix(1);
  if (first != '\\') return first;
  if (text.empty()) return kForProgram;
  if (const size_t known = kLetters.find(text[0]); known != std::string_view::npos) {
    text.remove_prefix(1);
    return kValues[known];
  }
  int code = 0;
  int digits = 0;
  for (; digits < 3 && !text.empty() && digit_value(text[0]) < 8; ++digits) {
    code = code * 8 + digit_value(text[0]);
    text.remove_prefix(1);
  }
  if (digits == 0 || code >= kCharacters) return kForProgram;
  return static_cast<char>(code);
}

const CharacterClass* class_at(std::string_view text) {
  for (const CharacterClass& known : kClasses) {
    if (text.starts_with(known.name)) return &known;
  }
  return nullptr;
}

Result<> expand(std::string_view text, std::string& members) {
  while (!text.empty()) {
    if (const CharacterClass* known = class_at(text)) {
      text.remove_prefix(std::string_view(known->name).size());
      if (text.starts_with('-')) return kForProgram;
      SIMI_TRY(expand(known->members, members));
      continue;
    }
    // These may begin another class, an equivalence class or a repetition.
    if (text[0] == '[' && text.find_first_of(":=*") != std::string_view::npos) return kForProgram;
    const Result<char> first = take_character(text);
    SIMI_TRY(first);
    Result<char> last = first;
    if (text.size() > 1 && text[0] == '-') {
      text.remove_prefix(1);
      if (text[0] == '[') return kForProgram;
      SIMI_TRY(last = take_character(text));
      if (*last < *first || (text.size() > 1 && text[0] == '-')) return kForProgram;
    }
    for (int c = static_cast<unsigned char>(*first); c <= *last; ++c) members += static_cast<char>(c);
  }
  return members.empty() ? kForProgram : Result<>();
}

using CharacterSet = std::array<bool, kCharacters>;

CharacterSet set_of(std::string_view members, bool complements) {
  CharacterSet set;
  set.fill(complements);
  for (const char c : members) set[static_cast<size_t>(c)] = !complements;
  return set;
}

bool changes_case(std::string_view from, std::string_view to) {
  return (from == "[:upper:]" && to == "[:lower:]") || (from == "[:lower:]" && to == "[:upper:]");
}

}  // namespace

Decision tr(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "cds"));
  const Arguments operands = options.operands;
  const bool deletes = options.has('d');
  const bool squeezes = options.has('s');
  const bool translates = !deletes && operands.size() == 2;
  const size_t needed = deletes ? 1 + squeezes : squeezes && !translates ? 1 : 2;
  if (operands.size() != needed) return kForProgram;
  std::string strings[2];
  for (size_t i = 0; i < needed; ++i) {
    // In some locales the classes and their pairing differ even within ASCII.
    const bool has_class = operands[i].find("[:") != std::string_view::npos;
    if (!is_ascii_text(operands[i]) || (has_class && !run.gateway.has_plain_locale)) return kForProgram;
    if (run.is_busybox && contains(operands[i], '[')) return depends_on_build();
    if (has_class && translates && i == 1 && !changes_case(operands[0], operands[1])) return kForProgram;
    SIMI_TRY(expand(operands[i], strings[i]));
  }

  const CharacterSet chosen = set_of(strings[0], options.has('c'));
  const CharacterSet squeezed = needed == 2 ? set_of(strings[1], false) : chosen;
  std::array<char, kCharacters> map;
  std::iota(map.begin(), map.end(), 0);
  if (translates && options.has('c')) {
    if (strings[1].size() != 1) return kForProgram;
    for (size_t c = 0; c < map.size(); ++c) map[c] = chosen[c] ? strings[1][0] : map[c];
  } else if (translates) {
    for (size_t i = 0; i < strings[0].size(); ++i) {
      map[static_cast<unsigned char>(strings[0][i])] = strings[1][std::min(i, strings[1].size() - 1)];
    }
  }

  const Result<std::string_view> text = run.read("-");
  SIMI_TRY(text);
  for (const char byte : *text) {
    const auto c = static_cast<unsigned char>(byte);
    if (c >= kCharacters) return kForProgram;
    if (deletes && chosen[c]) continue;
    const bool repeats = !run.output.empty() && run.output.view().back() == map[c];
    if (!(squeezes && repeats && squeezed[static_cast<size_t>(map[c])])) run.output.push_back(map[c]);
  }
  return run.print();
}

}  // namespace simi::utilities
