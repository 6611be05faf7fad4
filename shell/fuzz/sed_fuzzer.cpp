// The input is a script of `sed`, and after a NUL the text for it. A script that is accepted must end, stay
// within the limit on output, and give the same result when it is run again from the cache.
#include "shell/base/text.h"
#include "shell/fuzz/target.h"
#include "shell/utilities/run.h"
#include "shell/utilities/sed_script.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace simi;
  using namespace simi::utilities;
  std::string_view text = fuzz::as_text(data, size);
  const std::string_view source = take_until(text, '\0');
  if (text.empty()) text = "one two\n\n/a/b.c\n12 ab ab\n";
  if (!is_ascii_text(text)) return 0;
  for (const bool is_extended : {false, true}) {
    SedScript script;
    if (!parse_sed_script(source, {.is_extended = is_extended, .has_plain_locale = true}, script)) continue;
    Buffer first;
    Buffer second;
    if (!run_sed_script(script, text, is_extended, first)) continue;
    fuzz::require(first.size() < 64 * kLargestOutput, "the output is bounded");
    fuzz::require(is_ascii_text(first.view()), "text gives text");
    fuzz::require(run_sed_script(script, text, is_extended, second) && first.view() == second.view(),
                  "a run leaves the script as it was");
  }
  return 0;
}
