#include "shell/sys/process_paths.h"

#include <string>

#include "shell/base/text.h"
#include "shell/sys/call.h"
#include "shell/sys/files.h"

namespace simi::sys {
namespace {

bool may_be_in_proc(const std::string& directory) {
  const Result<FileSystem> kind = file_system_of(directory.c_str());
  return !kind || *kind == FileSystem::kProc;
}

bool names_process(std::string_view name) {
  return name == "self" || name == "thread-self" || parse_count(name).has_value();
}

}  // namespace

bool may_lead_through_process(CString path) {
  constexpr int kMostLinks = 40;
  std::string reached = path.starts_with('/') ? "/" : "./";  // A directory, named without a link.
  if (!path.starts_with('/') && may_be_in_proc(reached)) return true;
  std::string spliced;
  int links = 0;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = take_until(rest, '/');
    if (name.empty() || name == ".") continue;
    if (names_process(name) && may_be_in_proc(reached)) return true;
    const std::string next = join({reached, name});
    const Result<std::string> target = read_link(next.c_str());
    if (!target) {
      if (target.error().code() != EINVAL) return !means_no_file(target.error());
      reached = join({next, "/"});
      continue;
    }
    if (++links > kMostLinks) return true;
    if ((*target).starts_with('/')) reached.assign(1, '/');
    spliced = join({*target, "/", rest});
    rest = spliced;
  }
  return false;
}

}  // namespace simi::sys
