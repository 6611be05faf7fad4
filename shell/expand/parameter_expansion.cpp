// Parameter expansion (XCU 2.6.2), with ash's substrings and replacements.
#include <algorithm>

#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/base/utf8.h"
#include "shell/expand/expander.h"

namespace simi {
namespace {

bool is_all_parameters(const WordPart& part) { return part.is_special('@') || part.is_special('*'); }

// Whether the parameters stay separate fields, where fields are made at all.
bool keeps_parameters_apart(const WordPart& part, Mask mask) {
  return part.is_special('@') || (part.is_special('*') && mask != kQuoted);
}

}  // namespace

SIMI_RARE Error Expander::not_set(const WordPart& parameter, std::string_view why) {
  if (parameter.kind == PartKind::kVariable) return error(parameter.name->name(), why);
  if (parameter.kind == PartKind::kPositional) return error(Decimal(parameter.number), why);
  return error(std::string(1, static_cast<char>(parameter.number)), why);
}

[[gnu::noinline]] std::string_view Expander::value_of_other(const WordPart& parameter) {
  const Arguments all = shell_.parameters.all();
  if (parameter.kind == PartKind::kPositional) {
    if (parameter.number == 0) return shell_.name;
    return parameter.number <= all.size() ? all[parameter.number - 1] : CString();
  }
  int64_t number;
  switch (parameter.number) {
    case '#':
      number = static_cast<int64_t>(all.size());
      break;
    case '?':
      number = shell_.last_status;
      break;
    case '$':
      number = shell_.pid;
      break;
    case '!':
      shell_.background_pid_was_read = true;
      number = shell_.last_background_pid;
      if (number == 0) return {};
      break;
    case '-':
      return shell_.scratch.copy(option_letters(shell_.options));
    default:
      return shell_.scratch.copy(join(all, shell_.separators.first(shell_.utf8)));
  }
  return shell_.scratch.copy(Decimal(number));
}

Result<Arguments> Expander::all_parameters() {
  const Arguments all = shell_.parameters.all();
  size_t size = all.size_bytes();
  for (const CString parameter : all) size += parameter.size();
  SIMI_TRY(announce(size));
  return all;
}

Result<> Expander::append_parameter(const WordPart& part, Mode mode, Mask mask) {
  if (mode == Mode::kFields && keeps_parameters_apart(part, mask)) {
    const Result<Arguments> parameters = all_parameters();
    SIMI_TRY(parameters);
    append_separately(*parameters, mask);
    return {};
  }
  const Result<std::string_view> value = required_value_of(part);
  SIMI_TRY(value);
  append(*value, mode, mask);
  return {};
}

void Expander::append_separately(Arguments values, Mask mask) {
  for (const CString& value : values) {
    if (&value != values.data()) append_placeholder(kFieldBreak);
    append(value, Mode::kFields, mask);
  }
}

Result<> Expander::append_modified(const Modifier& modifier, Mode mode, Mask mask) {
  if (modifier.kind <= ModifierKind::kUseAlternative) return append_tested(modifier, mode, mask);
  if (modifier.kind == ModifierKind::kInvalid) {
    return error(join({"${", modifier.subject.text()}), "bad substitution");
  }
  const bool is_separate = mode == Mode::kFields && keeps_parameters_apart(modifier.subject, mask);
  if (is_separate && modifier.kind != ModifierKind::kLength) return append_edited_parameters(modifier, mask);

  Result<std::string_view> value = required_value_of(modifier.subject);
  SIMI_TRY(value);
  if (modifier.kind == ModifierKind::kLength) {
    append(Decimal(static_cast<int64_t>(count_characters(*value, shell_.utf8))), mode, mask);
    return {};
  }
  if (value->data()) {
    // Expanding the operands may assign to the variable.
    const bool is_stable =
        !modifier.operand.word.has_expansion && !modifier.second && modifier.kind != ModifierKind::kSubstring;
    value = edit(modifier, is_stable ? *value : shell_.scratch.copy(*value));
    SIMI_TRY(value);
  }
  append(*value, mode, mask);
  return {};
}

// POSIX leaves ${@#x} open. As in ash, the parameters are edited as one text and then part again.
SIMI_RARE Result<> Expander::append_edited_parameters(const Modifier& modifier, Mask mask) {
  const std::string all = join(shell_.parameters.all(), {"\0", 1});
  SIMI_TRY(announce(all.size()));
  const Result<std::string_view> edited = edit(modifier, all);
  SIMI_TRY(edited);
  std::string_view rest = *edited;
  Fields values(shell_.scratch);
  for (auto count = std::count(rest.begin(), rest.end(), '\0'); count >= 0; --count) {
    values.push_copy(take_until(rest, '\0'));
  }
  append_separately(values.all(), mask);
  return {};
}

Result<> Expander::append_tested(const Modifier& modifier, Mode mode, Mask mask) {
  const WordPart& subject = modifier.subject;
  const std::string_view value = value_of(subject);
  SIMI_TRY(announce(value.size()));
  const bool has_fields =
      mode == Mode::kFields && keeps_parameters_apart(subject, mask) && shell_.parameters.all().size() > 1;
  const bool is_set = value.data() && !(modifier.colon && value.empty() && !has_fields);
  const size_t size_before = text_.size();
  if (is_set == (modifier.kind == ModifierKind::kUseAlternative) &&
      (modifier.kind == ModifierKind::kUseDefault || modifier.kind == ModifierKind::kUseAlternative)) {
    SIMI_TRY(append_parts(modifier.operand.word.parts(), mode, mask));
  } else if (is_set && is_all_parameters(subject)) {
    SIMI_TRY(append_parameter(subject, mode, mask));
  } else if (is_set) {
    append(value, mode, mask);
  } else if (modifier.kind != ModifierKind::kUseAlternative) {
    const Result<CString> operand = expand_text(modifier.operand.word, mode == Mode::kAssignment);
    SIMI_TRY(operand);
    if (modifier.kind == ModifierKind::kErrorIfUnset) {
      if (modifier.operand.word.count > 0) return not_set(subject, *operand);
      return not_set(subject, modifier.colon ? "parameter not set or null" : "parameter not set");
    }
    if (subject.kind != PartKind::kVariable) return not_set(subject, "cannot be assigned in this way");
    SIMI_TRY(shell_.variables.assign(subject.name, *operand));
    append(*operand, mode, mask);
  }
  if (text_.size() == size_before) append("", mode, mask);
  return {};
}

Result<std::string_view> Expander::edit(const Modifier& modifier, std::string_view value) {
  if (modifier.kind == ModifierKind::kSubstring) return substring(modifier, value);
  const Result<const Pattern*> pattern = expand_pattern(modifier.operand);
  SIMI_TRY(pattern);
  if (modifier.kind >= ModifierKind::kReplaceFirst) return replace(modifier, **pattern, value);
  if (modifier.kind <= ModifierKind::kLargestPrefix) {
    const size_t end = (*pattern)->match_prefix(value, modifier.kind == ModifierKind::kLargestPrefix);
    return end == Pattern::kNoMatch ? value : drop(value, end);
  }
  const size_t begin = (*pattern)->match_suffix(value, modifier.kind == ModifierKind::kLargestSuffix);
  return begin == Pattern::kNoMatch ? value : slice(value, 0, begin);
}

[[gnu::noinline]] Result<std::string_view> Expander::replace(const Modifier& modifier, const Pattern& pattern,
                                                             std::string_view value) {
  const Result<std::string_view> replacement =
      modifier.second ? expand_briefly(modifier.second->word) : std::string_view();
  SIMI_TRY(replacement);
  if (pattern.is_empty()) return value;
  Buffer result;
  do {
    const Pattern::Match match = pattern.search(value);
    if (match.begin == Pattern::kNoMatch) break;
    result.append(slice(value, 0, match.begin));
    SIMI_TRY(announce((*replacement).size()));
    result.append(*replacement);
    value.remove_prefix(match.end);
  } while (modifier.kind == ModifierKind::kReplaceAll && !value.empty());
  result.append(value);
  return shell_.scratch.copy(result.view());
}

Result<std::string_view> Expander::substring(const Modifier& modifier, std::string_view value) {
  const Result<int64_t> offset = evaluate(modifier.operand);
  SIMI_TRY(offset);
  const Result<int64_t> length = modifier.second ? evaluate(*modifier.second) : INT64_MAX;
  SIMI_TRY(length);
  // A negative number counts from the end.
  const auto from_start = [&](int64_t count) {
    return count >= 0 ? count : count + static_cast<int64_t>(count_characters(value, shell_.utf8));
  };
  const int64_t skipped = from_start(*offset);
  if (skipped < 0) return slice(value, 0, 0);
  const auto size_of = [&](int64_t count) {
    return size_of_characters(value, std::clamp<int64_t>(count, 0, static_cast<int64_t>(value.size())),
                              shell_.utf8);
  };
  value.remove_prefix(size_of(skipped));
  // As in ash, an end that lies before the start cuts nothing off.
  const int64_t kept = from_start(*length);
  return kept < 0 ? value : slice(value, 0, size_of(kept));
}

}  // namespace simi
