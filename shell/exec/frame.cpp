#include "shell/exec/frame.h"

#include "shell/base/text.h"
#include "shell/exec/recorder.h"
#include "shell/exec/shell.h"

namespace simi {
namespace {

constexpr int kMostFrames = 16;  // They must fit on a console, above the kernel's panic.

}  // namespace

void note_failure(Shell& shell, Failure::Cause cause, int status) {
  if (cause == Failure::Cause::kError && shell.failure.cause != Failure::Cause::kNone) return;
  uint32_t line = shell.line_in_file();
  shell.failure = {cause, recorder() ? recorder()->define_frames() : 0, line};
  if (shell.pid != 1 || shell.in_subshell) return;

  std::string& text = shell.last_words();
  text = join({"simi: process 1 ends with status ", Decimal(status), ", because of ",
               cause == Failure::Cause::kErrexit ? "set -e" : "an error", "\n"});
  int count = 0;
  for (const Frame* frame = shell.frame; frame && count++ < kMostFrames; frame = frame->caller) {
    text += join({count == 1 ? "  at " : "  called from ", frame->file.empty() ? shell.name : frame->file,
                  ":", Decimal(line), frame->name.empty() ? "" : ", in ", frame->name, "\n"});
    line = frame->line;
  }
}

}  // namespace simi
