#include "shell/exec/simple_command.h"

#include <fcntl.h>

#include "shell/base/text.h"
#include "shell/exec/command_search.h"
#include "shell/exec/external_command.h"
#include "shell/exec/function_call.h"
#include "shell/exec/redirection.h"
#include "shell/exec/stand_in.h"
#include "shell/exec/trace.h"

namespace simi {
namespace {

// One run of a simple command.
class Invocation : Pinned {
 public:
  Invocation(Shell& shell, const SimpleCommand& command, Position position)
      : shell_(shell), command_(command), position_(position), fields_(shell.scratch) {}

  Outcome run() {
    if (const Result<> expanded = expand(); !expanded) return shell_.fail(expanded.error());
    if (command_.redirections || command_.assignment_count > 0 || shell_.options.xtrace) {
      return run_with_context();
    }
    return dispatch();
  }

 private:
  [[nodiscard]] Arguments arguments() const { return fields_.all().subspan(name_index_); }
  [[nodiscard]] bool has(Builtin::Trait trait) const { return builtin_ && builtin_->is(trait); }
  [[nodiscard]] bool is_special() const { return has(Builtin::kSpecial) && name_index_ == 0; }

  // Expands words until there is a field at `index`, and tells whether there is.
  Result<bool> expand_through(size_t index) {
    while (fields_.size() <= index && next_word_ < command_.word_count) {
      SIMI_TRY(shell_.expander.expand_fields(command_.words()[next_word_++], fields_));
    }
    return index < fields_.size();
  }

  void select(Symbol* name) {
    entry_ = &resolve(shell_, name);
    is_function_ = entry_->function && name_index_ == 0;
    builtin_ = entry_->builtin;
    if (!is_function_ || !builtin_) return;
    // XCU 2.9.1.4 finds a special built-in before a function, and ash after it.
    is_function_ = !(shell_.options.posix && builtin_->is(Builtin::kSpecial));
    if (is_function_) builtin_ = nullptr;
  }

  // The name comes first, because it decides how the other words expand.
  Result<> expand() {
    if (command_.name) {
      fields_.push(command_.words()[next_word_++].first->text());
      select(command_.name);
    } else {
      SIMI_TRY(find_name());
    }
    if (has(Builtin::kIsCommand)) SIMI_TRY(look_through_command());
    if (has(Builtin::kConditional)) return expand_conditional();
    for (const Word& word : command_.words().subspan(next_word_)) {
      if (word.is_assignment && has(Builtin::kDeclares)) {
        const Result<CString> text = shell_.expander.expand_text(word, true);
        SIMI_TRY(text);
        fields_.push(*text);
      } else {
        SIMI_TRY(shell_.expander.expand_fields(word, fields_));
      }
    }
    return {};
  }

  [[gnu::noinline]] Result<> find_name() {
    const Result<bool> has_name = expand_through(0);
    SIMI_TRY(has_name);
    if (!*has_name) return {};
    const bool is_fixed =
        shell_.shortcuts && command_.words()[0].is_literal() && !command_.words()[0].may_glob;
    Symbol* const name =
        (is_fixed ? *shell_.tree : shell_.scratch).intern(shell_.commands.names(), fields_.all()[0]);
    if (is_fixed) command_.name = name;
    select(name);
    return {};
  }

  // `command [-p] [--] name` selects `name`. In any other form the built-in itself runs.
  [[gnu::noinline]] Result<> look_through_command() {
    bool has_options = true;
    for (size_t index = name_index_ + 1; has(Builtin::kIsCommand); ++index) {
      const Result<bool> has_field = expand_through(index);
      SIMI_TRY(has_field);
      if (!*has_field) break;
      const std::string_view field = fields_.all()[index];
      if (!has_options || field.size() < 2 || field[0] != '-') {
        name_index_ = index;
        select(shell_.scratch.intern(shell_.commands.names(), field));
        has_options = true;
      } else if (field == "--") {
        has_options = false;
      } else if (field.find_first_not_of('p', 1) == std::string_view::npos) {
        uses_default_path_ = true;
      } else {
        break;
      }
    }
    return {};
  }

  [[gnu::noinline]] Result<> expand_conditional() {
    const size_t count = fields_.size() + command_.word_count - next_word_;
    auto* const masks = shell_.scratch.allocate_array<const Mask*>(count);
    std::fill_n(masks, count, nullptr);
    for (const Word& word : command_.words().subspan(next_word_)) {
      const Result<MaskedText> operand = shell_.expander.expand_masked(word);
      SIMI_TRY(operand);
      masks[fields_.size()] = (*operand).mask;
      fields_.push_copy((*operand).text);
    }
    masks_ = masks + name_index_;
    return {};
  }

  // With redirections, assignments or a trace.
  [[gnu::noinline]] Outcome run_with_context() {
    if (redirects_only_output()) {
      const RedirectionKind kind = command_.redirections->kind;
      if (kind >= RedirectionKind::kOutput && kind <= RedirectionKind::kAppend) return run_into_file();
      if (sys::PrivateFd target; copy_target(target)) return run_builtin(&target);
    }
    Redirections redirections(shell_);
    const ScopedValue in_hand(shell_.command_redirections, &redirections);
    if (command_.redirections) {
      if (has(Builtin::kIsExec) && arguments().size() == 1 && !shell_.options.xtrace) {
        redirections.make_permanent();
      }
      if (has(Builtin::kOnlyReads) && has_only_a_document()) redirections.keep_in_memory();
      const Outcome outcome = redirections.apply(command_.redirections);
      if (outcome.jumps()) return outcome;
      if (outcome.status != 0 && !is_special()) return outcome;
      if (outcome.status != 0) {
        note_failure(shell_, Failure::Cause::kError, outcome.status);
        return {outcome.status, Jump::kError};
      }
    }
    Variables::Scope temporary(shell_.variables);
    const Trace trace(shell_, redirections);
    Result<> ready = assign();
    if (ready && trace.is_on()) trace.command(command_, fields_.all());
    if (trace.is_on() && shell_.traces_utilities) utility_trace_ = &trace;
    if (ready && has(Builtin::kIsExec) && (ready = shell_.take_process())) redirections.make_permanent();
    if (!ready) return shell_.fail(ready.error());
    // The commands that a function or `eval` runs are within its redirections, and so are their traps.
    if (!builtin_ || has(Builtin::kRunsCommands)) shell_.command_redirections = nullptr;
    const bool has_temporaries = command_.assignment_count > 0 && !is_special();
    const Outcome outcome = dispatch();
    if (!has_temporaries || outcome.ends_shell()) temporary.keep();
    return outcome;
  }

  [[nodiscard]] bool redirects_only_output() const {
    const Redirection* only = command_.redirections;
    return has(Builtin::kOnlyWrites) && only && !only->next && only->fd == 1 &&
           command_.assignment_count == 0 && !shell_.options.xtrace && shell_.shortcuts &&
           !shell_.light_subshell;
  }

  // `read ... <<END` needs no pipe, unless something else comes to need the descriptor.
  [[nodiscard]] bool has_only_a_document() const {
    const Redirection& only = *command_.redirections;
    return !only.next && only.fd == 0 && only.kind >= RedirectionKind::kHereDocument && shell_.shortcuts &&
           !shell_.options.xtrace;
  }

  // `echo ... >file` needs no descriptor saved, replaced and put back: three system calls in place of seven.
  [[gnu::noinline]] Outcome run_into_file() {
    const Result<CString> path = shell_.expander.expand_text(command_.redirections->target);
    if (!path) return shell_.fail(path.error());
    Result<sys::Fd> file = open_redirected(shell_, command_.redirections->kind, *path, O_CLOEXEC);
    if (file && file->get() <= 2) file = sys::duplicate_above(file->get(), 3, true);
    if (!file) {
      shell_.report({file.error().message()});
      return kStatusRedirectionFailed;
    }
    sys::PrivateFd target;
    target.adopt(std::move(*file));
    return run_builtin(&target);
  }

  // Likewise `echo ... >&2` needs three in place of six. Whatever fails is left to the plain way.
  [[gnu::noinline]] bool copy_target(sys::PrivateFd& copy) const {
    const Redirection& only = *command_.redirections;
    if (only.kind != RedirectionKind::kDuplicateOutput) return false;
    const std::optional<int> source = parse_count(only.target.bare_text());
    return source && *source != 1 && !sys::PrivateFd::is_private(*source) && copy.copy_from(*source);
  }

  Result<> assign() {
    const bool is_temporary = entry_ && !is_special();
    const bool exports = is_temporary || (has(Builtin::kIsExec) && arguments().size() > 1);
    for (const Assignment& assignment : command_.assignments()) {
      if (is_temporary) shell_.variables.make_local(assignment.name);
      SIMI_TRY(shell_.expander.assign(assignment));
      if (exports) shell_.variables.set_exported(assignment.name, true);
    }
    return {};
  }

  Outcome dispatch() {
    if (builtin_) return run_builtin();
    // A trap that ran during the redirections may have removed the function.
    if (is_function_ && entry_->function) {
      const size_t first_local = shell_.variables.local_count() - command_.assignment_count;
      return call_function(shell_, *entry_->function, arguments(), first_local, position_);
    }
    if (!entry_) return shell_.substitution_status;
    return run_utility();
  }

  // Whether the command has a file or a here-document of its own for standard input.
  [[nodiscard]] bool has_private_input() const {
    bool is_private = false;
    for (const Redirection* redirection = command_.redirections; redirection;
         redirection = redirection->next) {
      if (redirection->fd != 0) continue;
      is_private =
          redirection->kind == RedirectionKind::kInput || redirection->kind >= RedirectionKind::kHereDocument;
    }
    return is_private;
  }

  [[gnu::noinline]] Outcome run_utility() {
    const Utility utility{arguments()[0], arguments(), uses_default_path_};
    if (const UtilityShortcuts* const shortcuts = shell_.utilities) {
      const StandIn request{utility, position_, has_private_input(), utility_trace_};
      if (const std::optional<int> status = shortcuts->stand_in(shell_, request)) return *status;
    }
    return run_external(shell_, utility, command_, position_);
  }

  // Its output goes to `file`, if that is not null.
  Outcome run_builtin(const sys::PrivateFd* file = nullptr) {
    const size_t locals = shell_.variables.local_count();
    Call call(shell_, shell_.gateway, arguments()[0]);
    call.position = position_;
    call.masks = masks_;
    if (file) call.output.send_to(*file);
    const BuiltinResult result = builtin_->run(call, arguments());
    if (result) call.output.flush();
    shell_.name_of_builtin = builtin_->name;
    if (result && call.output.result() && (*result).jump != Jump::kError) [[likely]]
      return *result;
    const Outcome outcome = explain(call, result);
    if (outcome.jump != Jump::kError) return outcome;
    note_failure(shell_, Failure::Cause::kError, outcome.status);
    if (is_special()) return outcome;
    shell_.failure = {};
    shell_.variables.unwind_locals(locals);
    shell_.first_local_at_exit.reset();
    return outcome.status;
  }

  [[gnu::noinline]] static Outcome explain(Call& call, BuiltinResult result) {
    if (!result) (void)call.complain(result.error());
    const Outcome outcome = result ? *result : Outcome(kStatusError, Jump::kError);
    if (call.output.result()) return outcome;
    const Outcome failure = call.complain(error("write error", call.output.result().error()));
    return outcome.status == 0 && !outcome.jumps() ? failure : outcome;
  }

  Shell& shell_;
  const SimpleCommand& command_;
  const Position position_;
  bool is_function_ = false;
  bool uses_default_path_ = false;
  uint32_t next_word_ = 0;
  size_t name_index_ = 0;                // Past any `command` and its options.
  const CommandEntry* entry_ = nullptr;  // Null if there is no command name.
  const Builtin* builtin_ = nullptr;
  const Mask* const* masks_ = nullptr;
  const Trace* utility_trace_ = nullptr;
  Fields fields_;
};

}  // namespace

[[gnu::noinline]] Outcome run_simple_command(Shell& shell, const SimpleCommand& command, Position position) {
  shell.substitution_status = 0;
  if (command.word_count > 0 || command.redirections || shell.options.xtrace) {
    return Invocation(shell, command, position).run();
  }
  for (const Assignment& assignment : command.assignments()) {
    if (const Result<> assigned = shell.expander.assign(assignment); !assigned) {
      return shell.fail(assigned.error());
    }
  }
  return shell.substitution_status;
}

}  // namespace simi
