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

// Programs differ in when they keep the set-id and sticky bits.
Result<> change(UtilityGateway& gateway, CString text, CString path) {
  sys::FileStatus status;
  if (!gateway.shell.get_status(path, status).value_or(false) || (status.st_mode & ~S_IFMT) > kPermissions)
    return kForProgram;
  const Result<mode_t> mode = new_mode(gateway, text, status.st_mode & kPermissions);
  SIMI_TRY(mode);
  return gateway.change_mode(path, *mode);
}

}  // namespace

Result<int> chmod(Run& run) {
  OptionList options;
  SIMI_TRY(options.parse(run.arguments, ""));
  if (options.operands.size() < 2 || !is_plain_mode(options.operands[0])) return kForProgram;
  const CString mode = options.operands[0];
  const Arguments paths = options.operands.subspan(1);
  for (const CString& path : paths) {
    if (!change(run.gateway, mode, path)) return run.leave_to_program(paths, path);
  }
  run.has_output = false;
  return 0;
}

}  // namespace simi::utilities
