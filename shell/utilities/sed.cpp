#include <algorithm>

#include "shell/base/text.h"
#include "shell/utilities/cache.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"
#include "shell/utilities/sed_script.h"

namespace simi::utilities {
namespace {

// Joins the pieces of the script, and removes from `operands` one that holds it.
Result<std::string> gather_script(Run& run, const OptionList& options, Arguments& operands) {
  std::string script;
  for (const OptionList::Option& option : options.given) {
    if (option.letter != 'e' && option.letter != 'f') continue;
    if (option.letter == 'f' && option.value == "-") return kForProgram;
    const Result<std::string_view> piece =
        option.letter == 'f' ? run.read_text(option.value) : Result<std::string_view>(option.value);
    SIMI_TRY(piece);
    if ((*piece).ends_with('\\')) return kForProgram;
    script += join({*piece, "\n"});
  }
  if (!script.empty()) return script;
  if (operands.empty() || operands[0].ends_with('\\')) return kForProgram;
  return std::string(std::exchange(operands, operands.subspan(1))[0]);
}

// A busybox has its C library's matcher, and musl's is wrong for some alternatives.
bool has_ambiguous_expression(const SedScript& script) {
  for (const std::unique_ptr<SedCommand>& command : script) {
    for (const Regex* regex :
         {command->first.pattern.get(), command->last.pattern.get(), command->pattern.get()}) {
      if (regex && regex->facts().is_ambiguous) return true;
    }
  }
  return false;
}

}  // namespace

Decision sed(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, "Ee:f:nr"));
  // GNU applies -E only to the pieces that come after it.
  const auto is_piece = [](const OptionList::Option& option) { return contains("ef", option.letter); };
  const auto is_dialect = [](const OptionList::Option& option) { return contains("Er", option.letter); };
  const auto first_piece = std::find_if(options.given.begin(), options.given.end(), is_piece);
  if (std::any_of(first_piece, options.given.end(), is_dialect)) return kForProgram;

  // busybox takes every -e before any -f.
  if (run.is_busybox && options.has('e') && options.has('f')) return kForProgram;

  Arguments operands = options.operands;
  const Result<std::string> text = gather_script(run, options, operands);
  SIMI_TRY(text);
  const RegexDialect dialect{.is_extended = options.has('E') || options.has('r'),
                             .has_plain_locale = run.gateway.has_plain_locale};
  const char code = dialect.code();
  const Result<SedScript*> script = Cache<SedScript>::get(
      join({{&code, 1}, *text}), [&](SedScript& fresh) { return parse_sed_script(*text, dialect, fresh); });
  SIMI_TRY(script);
  if (run.is_busybox && has_ambiguous_expression(**script)) return depends_on_build();

  run.largest_input = kLargestQuickInput;
  std::string_view input;
  std::string joined;
  for (const CString operand : Run::inputs(operands)) {
    const Result<std::string_view> more = run.read_text(operand);
    SIMI_TRY(more);
    // Programs differ over the operand `-` and, among several files, over one that lacks a last newline.
    if ((!operands.empty() && operand == "-") || (operands.size() > 1 && !(*more).ends_with('\n')))
      return kForProgram;
    input = operands.size() > 1 ? std::string_view(joined += *more) : *more;
  }
  const Result<bool> has_quit = run_sed_script(**script, input, options.has('n'), run.output);
  SIMI_TRY(has_quit);
  if (*has_quit) SIMI_TRY(run.stop_early());
  return run.print();
}

}  // namespace simi::utilities
