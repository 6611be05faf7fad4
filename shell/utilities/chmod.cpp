#include "shell/base/file_mode.h"
#include "shell/base/text.h"
#include "shell/utilities/options.h"
#include "shell/utilities/run.h"

namespace simi::utilities {
namespace {

constexpr mode_t kPermissions = 0777;

// Programs differ over a mode that looks like an option, copies a class, or goes beyond r, w and x.
bool is_plain_mode(std::string_view text) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (contains("+-=", text[i - 1]) && contains(kModeClasses, text[i])) return false;
  }
  return !text.starts_with('-') && text.find_first_of("Xst") == std::string_view::npos;
}

Result<mode_t> new_mode(UtilityGateway& gateway, CString text, mode_t old_mode) {
  std::optional<mode_t> mode = parse_octal_mode(text);
  if (!mode) {
    const Result<mode_t> mask = gateway.mode_mask();
    SIMI_TRY(mask);
    mode = apply_symbolic_mode(text, old_mode, *mask);
  }
  return mode && *mode <= kPermissions ? Result(*mode) : kForProgram;
}

// Programs differ in when they keep the set-id and sticky bits. A directory's new mode could put the later
// operands out of reach.
Result<> plan_change(Run& run, CString text, CString path, bool is_last) {
  sys::FileStatus status;
  SIMI_TRY(run.gateway.get_status(path, status, true));
  if ((status.st_mode & ~S_IFMT) > kPermissions || (S_ISDIR(status.st_mode) && !is_last)) return kForProgram;
  if (run.has_effects()) SIMI_TRY(UtilityGateway::check_mode_change(path));
  const Result<mode_t> mode = new_mode(run.gateway, text, status.st_mode & kPermissions);
  SIMI_TRY(mode);
  return run.plan({.kind = Effect::Kind::kChangeMode, .path = path, .mode = *mode});
}

}  // namespace

Decision chmod(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.size() < 2 || !is_plain_mode(options.operands[0])) return kForProgram;
  const CString mode = options.operands[0];
  const Arguments paths = options.operands.subspan(1);
  for (const CString& path : paths) SIMI_TRY(plan_change(run, mode, path, &path == &paths.back()));
  return run.act();
}

}  // namespace simi::utilities
