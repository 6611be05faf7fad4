// The steps of expansion in their order, tildes and command substitution.
#include "shell/expand/expander.h"

#include <algorithm>
#include <cstring>

#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/expand/field_splitting.h"
#include "shell/expand/pathname_expansion.h"
#include "shell/sys/stack.h"

namespace simi {
namespace {

// Whether the word is one parameter with one value, which can be used where it lies.
bool is_lone_parameter(const Word& word) {
  return word.count == 1 &&
         (word.first->kind == PartKind::kVariable || word.first->kind == PartKind::kPositional);
}

bool starts_with_slash(const WordPart& part) {
  return part.kind == PartKind::kLiteral && part.text().starts_with('/');
}

}  // namespace

void Expander::append(std::string_view text, Mode mode, Mask mask) {
  text_.append(text);
  if (mode < Mode::kPattern) return;
  mask_.append(text.size(), static_cast<char>(mask));
  if (text.empty() && mask == kQuoted && mode == Mode::kFields) append_placeholder(kEmptyQuotes);
}

void Expander::append_placeholder(Mask mask) {
  text_.push_back('\0');
  mask_.push_back(static_cast<char>(mask));
}

Result<> Expander::append_parts(std::span<const WordPart> parts, Mode mode, Mask literal_mask) {
  for (const WordPart& part : parts) {
    const Mask mask = part.quoted ? kQuoted : kSplittable;
    switch (part.kind) {
      case PartKind::kLiteral: {
        const Mask own = part.quoted ? kQuoted : literal_mask;
        append(part.text(), mode, own == kQuoted && mode == Mode::kOperand ? kSplittable : own);
        break;
      }
      case PartKind::kTilde:
      case PartKind::kAssignmentTilde:
        SIMI_TRY(
            append_tilde(part, &part != &parts.back() && starts_with_slash((&part)[1]), mode, literal_mask));
        break;
      case PartKind::kVariable:
      case PartKind::kPositional:
      case PartKind::kSpecial:
        SIMI_TRY(append_parameter(part, mode, mask));
        break;
      case PartKind::kModified:
        if (stack_is_low()) return error("expansion", kTooDeep);
        SIMI_TRY(append_modified(*part.modifier, mode, mask));
        break;
      case PartKind::kArithmetic: {
        const Result<int64_t> number = evaluate(*part.arithmetic);
        SIMI_TRY(number);
        append(Decimal(*number), mode, mask);
        break;
      }
      default:
        SIMI_TRY(append_substitution(part, mode, mask));
    }
  }
  return {};
}

SIMI_RARE Result<> Expander::append_tilde(const WordPart& part, bool slash_follows, Mode mode,
                                          Mask literal_mask) {
  std::optional<std::string> home;
  if (part.kind == PartKind::kTilde || mode == Mode::kAssignment) {
    if (part.number > 1) {
      Result<std::optional<std::string>> found = effects_.home_directory(part.text().from(1));
      SIMI_TRY(found);
      home.swap(*found);
    } else if (const std::string_view value = shell_.variables.value_of("HOME"); value.data()) {
      home = value;
    }
  }
  if (home && home->ends_with('/') && slash_follows && shell_.options.posix) home->pop_back();
  append(home ? CString(*home) : part.text(), mode, home ? kQuoted : literal_mask);
  return {};
}

[[gnu::noinline]] Result<> Expander::append_substitution(const WordPart& part, Mode mode, Mask mask) {
  if (part.kind >= PartKind::kProcessInput) {
    const Result<int> fd = effects_.substitute_process(part.command, part.kind == PartKind::kProcessInput);
    SIMI_TRY(fd);
    append("/dev/fd/", mode, kQuoted);
    append(Decimal(*fd), mode, kQuoted);
    return {};
  }
  Buffer output;
  SIMI_TRY(effects_.substitute_command(part.command, output));
  std::string_view rest = output.view();
  while (!rest.empty() && (rest.back() == '\n' || rest.back() == '\0')) rest.remove_suffix(1);
  do {
    append(take_until(rest, '\0'), mode, mask);
  } while (!rest.empty());
  return {};
}

Result<std::string_view> Expander::expand_briefly(const Word& word, bool is_assignment) {
  if (word.is_literal()) return word.first->text();
  if (is_lone_parameter(word)) return required_value_of(*word.first);
  const Run run(*this);
  SIMI_TRY(append_parts(word.parts(), is_assignment ? Mode::kAssignment : Mode::kText));
  return run.text();
}

Result<CString> Expander::expand_text(const Word& word, bool is_assignment) {
  if (word.is_literal()) return word.first->text();
  const Result<std::string_view> text = expand_briefly(word, is_assignment);
  SIMI_TRY(text);
  return shell_.scratch.copy(*text);
}

SIMI_RARE Result<MaskedText> Expander::expand_masked(const Word& word) {
  const Run run(*this);
  SIMI_TRY(append_parts(word.parts(), Mode::kOperand));
  const std::span<const Mask> mask(run.masked().mask, run.text().size());
  return MaskedText{shell_.scratch.copy(run.text()), shell_.scratch.copy(mask).data()};
}

Result<const Pattern*> Expander::expand_pattern(const CompiledWord& pattern) {
  const Pattern* compiled = pattern.pattern;
  if (compiled && compiled->is_utf8() == shell_.utf8) return compiled;
  const Run run(*this);
  SIMI_TRY(append_parts(pattern.word.parts(), Mode::kPattern));
  // A tree never gives memory back, so only the first locale's form is kept in it.
  const bool keeps = !compiled && !pattern.word.has_expansion && shell_.shortcuts;
  compiled = Pattern::compile(keeps ? *shell_.tree : shell_.scratch, run.masked(), shell_.utf8);
  if (keeps) pattern.pattern = compiled;
  return compiled;
}

Result<> Expander::assign(const Assignment& assignment) {
  const std::span<const WordPart> parts = assignment.value.parts();
  if (parts.size() == 1 && parts[0].kind == PartKind::kArithmetic) {
    const Result<int64_t> number = evaluate(*parts[0].arithmetic);
    SIMI_TRY(number);
    return shell_.variables.assign_number(assignment.name, *number);
  }
  if (parts[0].kind != PartKind::kVariable || parts[0].name != assignment.name) {
    const Result<std::string_view> value = expand_briefly(assignment.value, true);
    SIMI_TRY(value);
    return shell_.variables.assign(assignment.name, *value);
  }
  // x=$x... appends in place, so that building a string takes linear time.
  SIMI_TRY(required_value_of(parts[0]));
  simi::Variables::Extension extension(shell_.variables, assignment.name);
  const Run run(*this);
  SIMI_TRY(append_parts(parts.subspan(1), Mode::kAssignment));
  return extension.finish(run.text());
}

[[gnu::noinline]] Result<> Expander::expand_general_fields(const Word& word, Fields& out) {
  if (!word.may_split && !word.may_glob) {
    const Result<std::string_view> text = expand_briefly(word);
    SIMI_TRY(text);
    out.push_copy(*text);
  } else if (is_lone_parameter(word)) {
    const Result<std::string_view> value = required_value_of(*word.first);
    SIMI_TRY(value);
    const auto is_ordinary = [&](char c) {
      return shell_.separators.kind_of(c) == Separators::kNone && c != '*' && c != '?' && c != '[';
    };
    if (!std::all_of((*value).begin(), (*value).end(), is_ordinary)) {
      return split_fields({*value, nullptr}, out);
    }
    if (!(*value).empty()) out.push_copy(*value);
  } else if (word.count == 1 && word.first->is_special('@') && word.first->quoted) {
    const Result<Arguments> parameters = all_parameters();
    SIMI_TRY(parameters);
    for (const CString parameter : *parameters) out.push_copy(parameter);
  } else {
    const Run run(*this);
    SIMI_TRY(append_parts(word.parts(), Mode::kFields));
    return split_fields(run.masked(), out);
  }
  return {};
}

[[gnu::noinline]] Result<> Expander::split_fields(MaskedText text, Fields& out) {
  for (FieldSplitter splitter(text, shell_.separators, shell_.utf8); splitter.has_next();) {
    SIMI_TRY(add_field(splitter.next(), out));
  }
  return {};
}

// Quote removal is only the dropping of the mask, and of placeholders.
Result<> Expander::add_field(MaskedText field, Fields& out) {
  bool is_pattern = false;
  bool has_placeholder = false;
  for (size_t i = 0; i < field.text.size(); ++i) {
    const char c = field.text[i];
    has_placeholder |= c == '\0';
    if (c == '*' || c == '?' || c == '[') is_pattern |= field.at(i) != kQuoted;
  }
  if (has_placeholder) {
    char* const text = shell_.scratch.allocate_array<char>(field.text.size());
    Mask* const mask = shell_.scratch.allocate_array<Mask>(field.text.size());
    size_t size = 0;
    for (size_t i = 0; i < field.text.size(); ++i) {
      text[size] = field.text[i];
      mask[size] = field.at(i);
      size += field.at(i) != kEmptyQuotes;
    }
    field = {{text, size}, mask};
  }
  const Result<bool> matched = is_pattern && !shell_.options.noglob
                                   ? expand_pathnames(field, shell_.utf8, effects_, shell_.scratch, out)
                                   : false;
  SIMI_TRY(matched);
  if (!*matched) out.push_copy(field.text);
  return {};
}

}  // namespace simi
