// Linked in place of the editor, the history and completion when the option `interactive` is off.
#include "shell/builtins/builtins.h"
#include "shell/interactive/history_builtins.h"
#include "shell/interactive/prompt.h"
#include "shell/interactive/prompting_source.h"

namespace simi::interactive {
namespace {

class PlainSource final : public PromptingSource {
 public:
  using PromptingSource::PromptingSource;

 private:
  Result<> read_typed_line(bool continues_command) override {
    const std::string prompt = make_prompt(shell_, continues_command, next_number_);
    SIMI_TRY(shell_.is_under_way());
    return read_plain_line(prompt);
  }
  void record(std::string_view /*command*/) override { ++next_number_; }

  long next_number_ = 1;
};

}  // namespace

std::unique_ptr<PromptingSource> make_prompting_source(Shell& shell) {
  return std::make_unique<PlainSource>(shell);
}

BuiltinResult history(Call& /*call*/, Arguments /*arguments*/) {
  return error("this shell was built without a history");
}

BuiltinResult fc(Call& call, Arguments arguments) { return history(call, arguments); }

BuiltinResult help(Call& call, Arguments /*arguments*/) {
  call.output.write("Built-in commands:\n");
  for (const Builtin& builtin : call.gateway.builtins()) call.output.write({builtin.name, "\n"});
  return builtins::kSuccess;
}

}  // namespace simi::interactive
