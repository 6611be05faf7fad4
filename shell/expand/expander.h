// Word expansion (XCU 2.6). Results that outlive the call are in the shell's scratch arena.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/arith/expression.h"
#include "shell/expand/effects.h"
#include "shell/expand/fields.h"
#include "shell/pattern/mask.h"
#include "shell/pattern/pattern.h"
#include "shell/state/shell_state.h"
#include "shell/syntax/tree.h"

namespace simi {

class Expander final : arith::Variables, Pinned {
 public:
  Expander(ShellState& shell, ExpansionEffects& effects) : shell_(shell), effects_(effects) {}

  // All the steps, with field splitting and pathname expansion.
  [[gnu::always_inline]] Result<> expand_fields(const Word& word, Fields& out) {
    if (!word.is_literal() || word.may_glob) return expand_general_fields(word, out);
    out.push(word.first->text());
    return {};
  }
  // One field.
  Result<CString> expand_text(const Word& word, bool is_assignment = false);
  // The same without a copy: valid only until the next expansion or assignment.
  Result<std::string_view> expand_briefly(const Word& word, bool is_assignment = false);
  // An operand of `[[`. In ash only quotes keep a pattern there from matching files, so what the script
  // spells in quotes stays a pattern. What a quoted expansion yields is literal: it may be somebody's input.
  Result<MaskedText> expand_masked(const Word& word);
  Result<const Pattern*> expand_pattern(const CompiledWord& pattern);

  // Expands the value and assigns it.
  Result<> assign(const Assignment& assignment);

  Result<int64_t> evaluate(const CompiledWord& expression);
  Result<int64_t> evaluate(std::string_view expression);

  // Gives back the room that a large expansion took.
  void trim() {
    text_.trim();
    mask_.trim();
  }

 private:
  enum class Mode : uint8_t {
    kText,
    kAssignment,
    kPattern,
    kOperand,
    kFields
  };  // The last three keep a mask.
  class Run;

  Result<> expand_general_fields(const Word& word, Fields& out);
  Result<> split_fields(MaskedText text, Fields& out);
  Result<> add_field(MaskedText field, Fields& out);

  // `literal_mask` is for the word's own unquoted text, which is split if the word is the operand of
  // `${x-...}`.
  Result<> append_parts(std::span<const WordPart> parts, Mode mode, Mask literal_mask = kUnquoted);
  Result<> append_substitution(const WordPart& part, Mode mode, Mask mask);
  void append(std::string_view text, Mode mode, Mask mask);
  void append_placeholder(Mask mask);
  Result<> append_tilde(const WordPart& part, bool slash_follows, Mode mode, Mask literal_mask);

  // parameter_expansion.cpp
  Result<> append_parameter(const WordPart& part, Mode mode, Mask mask);
  void append_separately(Arguments values, Mask mask);
  Result<> append_edited_parameters(const Modifier& modifier, Mask mask);
  Result<> append_modified(const Modifier& modifier, Mode mode, Mask mask);
  Result<> append_tested(const Modifier& modifier, Mode mode, Mask mask);
  Result<std::string_view> edit(const Modifier& modifier, std::string_view value);
  Result<std::string_view> replace(const Modifier& modifier, const Pattern& pattern, std::string_view value);
  Result<std::string_view> substring(const Modifier& modifier, std::string_view value);
  // Null data if it is unset.
  [[gnu::always_inline]] std::string_view value_of(const WordPart& parameter) {
    if (parameter.kind == PartKind::kVariable) return shell_.variables.read(parameter.name).value();
    return value_of_other(parameter);
  }
  std::string_view value_of_other(const WordPart& parameter);
  // The same, but under `set -u` an unset parameter is an error.
  [[gnu::always_inline]] Result<std::string_view> required_value_of(const WordPart& parameter) {
    const std::string_view value = value_of(parameter);
    if (!value.data() && shell_.options.nounset) [[unlikely]]
      return not_set(parameter);
    SIMI_TRY(announce(value.size()));
    return value;
  }
  [[gnu::always_inline]] Result<> announce(size_t size) {
    if (size < ExpansionEffects::kLongText) [[likely]]
      return {};
    return effects_.begin_work(size);
  }
  Result<Arguments> all_parameters();
  static Error not_set(const WordPart& parameter, std::string_view why = "parameter not set");

  // arithmetic_expansion.cpp
  const CompiledArithmetic* compile_arithmetic(const Word& word);
  const int64_t* arguments_of(const Word& word);
  Result<int64_t> read_number(Symbol* name) override;
  Result<> write_number(Symbol* name, int64_t value) override;

  ShellState& shell_;
  ExpansionEffects& effects_;
  // Nested expansions work on top of the enclosing one's text, and take theirs off again.
  Buffer text_;
  Buffer mask_;
};

// The stretch of text that one expansion builds. It stays readable after its scope, until the next is built.
class Expander::Run : Pinned {
 public:
  explicit Run(Expander& expander)
      : expander_(expander), text_start_(expander.text_.size()), mask_start_(expander.mask_.size()) {}
  ~Run() {
    expander_.text_.set_size(text_start_);
    expander_.mask_.set_size(mask_start_);
  }
  [[nodiscard]] std::string_view text() const { return expander_.text_.view(text_start_); }
  [[nodiscard]] MaskedText masked() const {
    return {text(), reinterpret_cast<const Mask*>(expander_.mask_.data()) + mask_start_};
  }

 private:
  Expander& expander_;
  size_t text_start_;
  size_t mask_start_;
};

}  // namespace simi
