#include "shell/utilities/shortcuts.h"

#include "shell/base/text.h"
#include "shell/utilities/run.h"

namespace simi {
namespace utilities {
namespace {

struct Utility {
  char name[12];
  UtilityFunction* run;
};

constexpr Utility kUtilities[] = {
    {"basename", basename},
    {"cat", cat},
    {"chmod", chmod},
    {"cmp", cmp},
    {"cut", cut},
    {"dirname", dirname},
    {"expr", expr},
    {"grep", grep},
    {"head", head},
    {"hostname", hostname},
    {"ln", ln},
    {"mkdir", mkdir},
    {"mv", mv},
    {"rm", rm},
    {"readlink", readlink},
    {"rmdir", rmdir},
    {"sed", sed},
    {"touch", touch},
    {"tr", tr},
    {"uname", uname},
    {"wc", wc},
};

const Utility* find(std::string_view name) {
  for (const Utility& utility : kUtilities) {
    if (name == utility.name) return &utility;
  }
  return nullptr;
}

bool is_plain_locale(std::string_view name) {
  return name.empty() || name == "C" || name == "POSIX" || name == "C.UTF-8" || name == "C.utf8";
}

// Fails if the environment could change what the program does, or could be too large to start it with.
Result<> study_environment(Run& run) {
  constexpr size_t kSurelyFits = 65536;
  constexpr std::string_view kMeddlers[] = {"LD_PRELOAD", "LD_AUDIT", "POSIXLY_CORRECT", "GREP_OPTIONS"};
  size_t size = run.arguments.size_bytes();
  for (const CString argument : run.arguments) size += argument.size();
  std::string_view all_locales;
  bool others_are_plain = true;
  for (const char* const* entry = run.gateway.environment(); *entry; ++entry) {
    std::string_view value = *entry;
    size += value.size() + sizeof(CString);
    if (!contains("LPG", **entry)) continue;
    const std::string_view name = take_until(value, '=');
    for (const std::string_view meddler : kMeddlers) {
      if (name == meddler && (!value.empty() || name == "POSIXLY_CORRECT")) return kForProgram;
    }
    if (name == "LC_ALL") all_locales = value;
    if (name == "LC_COLLATE" || name == "LC_CTYPE" || name == "LANG")
      others_are_plain &= is_plain_locale(value);
  }
  run.has_plain_locale = all_locales.empty() ? others_are_plain : is_plain_locale(all_locales);
  return size <= kSurelyFits ? Result<>() : kForProgram;
}

bool knows(std::string_view name) { return find(name) != nullptr; }

std::optional<int> run_utility(UtilityGateway& gateway, CString path, Arguments& arguments) {
  static auto* const last_seen = new std::array<std::string, std::size(kUtilities)>;
  const size_t name = path.rfind('/') + 1;
  const std::string_view directory = slice(path, 0, name);
  const Utility* const utility = find(path.from(name));
  if (!utility || (directory != "/bin/" && directory != "/usr/bin/")) return std::nullopt;
  Run run(gateway, arguments);
  if (!study_environment(run) ||
      !UtilityGateway::is_plain_program(path, (*last_seen)[utility - kUtilities])) {
    return std::nullopt;
  }
  Result<int> status = utility->run(run);
  if (status) status = run.finish(*status);
  arguments = run.arguments;
  return status ? std::optional(*status) : std::nullopt;
}

}  // namespace
}  // namespace utilities

const UtilityShortcuts* utility_shortcuts() {
  static constexpr UtilityShortcuts kShortcuts{utilities::knows, utilities::run_utility};
  return &kShortcuts;
}

}  // namespace simi
