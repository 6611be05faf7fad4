#include "shell/exec/stand_in.h"

#include <cerrno>

#include "shell/exec/command_search.h"
#include "shell/exec/trace.h"
#include "shell/exec/utility_gateway.h"
#include "shell/sys/account.h"
#include "shell/sys/file_work.h"
#include "shell/sys/peeking.h"
#include "shell/sys/record_reader.h"

namespace simi {
namespace {

Result<> apply(const Effect& effect) {
  const char* const path = effect.path.c_str();
  switch (effect.kind) {
    using enum Effect::Kind;
    case kRemoveFile:
      return sys::remove_file(path);
    case kRemoveDirectory:
      return sys::remove_directory(path);
    case kRemoveTree:
      return sys::remove_tree(path);
    case kMakeDirectory:
      return sys::make_directory(path);
    case kMakeFile:
      return sys::make_file(path);
    case kMakeLink:
      return sys::make_link(effect.source.c_str(), path);
    case kRename:
      return sys::rename_file(effect.source.c_str(), path);
    default:
      return sys::change_mode(path, effect.mode);
  }
}

// Carries out a decision. An error means that nothing has been done.
class Action {
 public:
  Action(Shell& shell, const StandIn& command, const UtilityGateway& gateway)
      : shell_(shell), name_(command.bare_name()), gateway_(gateway) {}

  Result<int> change_files(Effects effects) {
    if (!effects.empty()) SIMI_TRY(shell_.take_process());
    int status = 0;
    for (const Effect& effect : effects) {
      const Result<> done = apply(effect);
      if (done || done.error().code() == effect.harmless_error) continue;
      if (&effect == effects.data() && effect.kind != Effect::Kind::kRemoveTree) return done.error();
      status = fail(effect.path, done.error());
    }
    return status;
  }

  Result<int> print(const Printout& printout) {
    SIMI_TRY(shell_.gateway.begin_work(printout.text.size()));
    std::string_view rest = printout.text;
    if (const Stream output = shell_.deferred.find(1); output.can_absorb(rest.size(), false)) {
      output.absorb(rest);
    } else if (const Result<> written = write(output, rest); !written) {
      if (rest.size() == printout.text.size()) return written.error();
      return fail("write error", written.error());
    }
    const Result<> taken = take_input(gateway_.shared_input_read());
    return taken ? printout.status : fail("read error", taken.error());
  }

 private:
  // Removes from `text` what it has written.
  Result<> write(const Stream& output, std::string_view& text) {
    sys::FileStatus target;
    if (!sys::get_status(output.fd(), target)) return error("its output is closed, or too long for the pipe");
    if (gateway_.has_read(target)) return error("its output is one of its inputs");
    if (text.empty()) return {};
    const bool is_pipe = S_ISFIFO(target.st_mode);
    if (is_pipe ? text.size() > sys::kPipeCapacity
                : !S_ISREG(target.st_mode) || !sys::can_store(output.fd(), text.size())) {
      return error("its output is no plain file or pipe with room for it");
    }
    SIMI_TRY(shell_.take_process());
    if (is_pipe) return sys::write_at_once(1, text);
    while (!text.empty()) SIMI_TRY(sys::write_some(1, text));
    return {};
  }

  // The input is in memory, or in a pipe that holds it all and has no other reader at present.
  Result<> take_input(size_t size) {
    if (size == 0) return {};
    if (Channel* const input = shell_.deferred.find(0).input_in_memory()) {
      input->taken += size;
      return {};
    }
    SIMI_TRY(shell_.take_process());
    sys::forget_read_ahead();
    Buffer dropped;
    return sys::read_some(0, dropped, size);
  }

  int fail(std::string_view what, const Error& why) {
    shell_.report({name_, ": ", what, ": ", why.message()});
    // For grep and expr, 1 is an answer.
    return name_ == "grep" || name_ == "expr" ? 2 : 1;
  }

  Shell& shell_;
  const std::string_view name_;
  const UtilityGateway& gateway_;
};

Result<int> decide_and_act(Shell& shell, const StandIn& command, Decide& decide, Surroundings surroundings) {
  constexpr size_t kSurelyFits = 65536;  // Into what the kernel passes to a program.
  const Utility& utility = command.utility;
  size_t size = surroundings.environment_size + utility.arguments.size_bytes();
  for (const CString argument : utility.arguments) size += argument.size();
  if (size > kSurelyFits) return error("its arguments and environment are too long");

  const Result<std::string> program = locate_utility(shell, utility.name, utility.uses_default_path);
  SIMI_TRY(program);
  UtilityGateway gateway(shell, command, surroundings.has_plain_locale);
  const Decision decision = decide(gateway, *program, utility.arguments);
  SIMI_TRY(decision);
  SIMI_TRY(shell.is_under_way());
  Action action(shell, command, gateway);
  const Printout* const printout = std::get_if<Printout>(&*decision);
  return printout ? action.print(*printout) : action.change_files(*std::get_if<Effects>(&*decision));
}

}  // namespace

std::optional<int> stand_in(Shell& shell, const StandIn& command, const char* name, Decide& decide) {
  const Result<Surroundings> surroundings = study_surroundings(shell);
  if (!surroundings) {
    if (command.trace) command.trace->remark_if_utilities_are_off();
    return std::nullopt;
  }
  const Result<int> status = decide_and_act(shell, command, decide, *surroundings);
  if (status) {
    shell.name_of_builtin = name;
    if (command.trace) command.trace->remark({command.bare_name(), ": done in the shell"});
    return *status;
  }
  if (command.trace) {
    const bool is_form = status.error().code() == kUnknownForm.code();
    command.trace->remark({command.bare_name(), ": left to the program: ",
                           is_form
                               ? "programs may differ on these operands or this input, or it is too much work"
                               : status.error().message()});
  }
  return std::nullopt;
}

}  // namespace simi
