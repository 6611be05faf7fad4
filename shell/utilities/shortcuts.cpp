#include "shell/utilities/shortcuts.h"

#include <algorithm>
#include <array>

#include "shell/base/text.h"
#include "shell/utilities/programs.h"
#include "shell/utilities/run.h"

namespace simi {
namespace utilities {
namespace {

struct Known {
  char name[9];
  char purpose[23];  // Words from the help of GNU's program, which its siblings lack; or none.
  UtilityFunction* decide;
};

constexpr Known kUtilities[] = {
    {"basename", "Print NAME with any", basename},
    {"cat", "Concatenate FILE", cat},
    {"chmod", "Change the mode of", chmod},
    {"cmp", "files byte by byte", cmp},
    {"cut", "Print selected parts", cut},
    {"dirname", "its last non-slash", dirname},
    {"expr", "value of EXPRESSION", expr},
    {"grep", "Search for PATTERN", grep},
    {"head", "Print the first ", head},
    {"hostname", "", hostname},
    {"ln", "a link to TARGET", ln},
    {"mkdir", "Create the DIRECTORY", mkdir},
    {"mv", "Rename SOURCE to", mv},
    {"readlink", "Print value of a sym", readlink},
    {"rm", "Remove (unlink)", rm},
    {"rmdir", "Remove the DIRECTORY", rmdir},
    {"sed", "GNU sed home page", sed},
    {"touch", "Update the access and", touch},
    {"tr", "Translate, squeeze", tr},
    {"uname", "Print certain system", uname},
    {"wc", "Print newline, word", wc},
};

const Known* find(std::string_view name) {
  for (const Known& utility : kUtilities) {
    if (name == utility.name) return &utility;
  }
  return nullptr;
}

Decision decide(UtilityGateway& gateway, CString program, Arguments arguments) {
  static auto* const seen = new std::array<SeenProgram, std::size(kUtilities)>;
  const size_t name = program.rfind('/') + 1;
  const std::string_view directory = slice(program, 0, name);
  if (directory != "/bin/" && directory != "/usr/bin/") return error(program, "not in /bin or /usr/bin");
  const Known* const utility = find(program.from(name));
  if (!utility) return kForProgram;
  const Result<Maker> maker =
      recognise(program, utility->name, utility->purpose, (*seen)[utility - kUtilities]);
  SIMI_TRY(maker);
  if (*maker == Maker::kBusybox) {
    // That file can deny an applet to a user. Applets without options differ over `--`.
    sys::FileStatus status;
    if (gateway.get_status("/etc/busybox.conf", status, true).error().code() != ENOENT ||
        std::find(arguments.begin(), arguments.end(), "--") != arguments.end()) {
      return depends_on_build();
    }
  }
  Run run(gateway, arguments, *maker);
  return utility->decide(run);
}

std::optional<int> stand_in_if_known(Shell& shell, const StandIn& command) {
  const Known* const utility = find(command.bare_name());
  return utility ? stand_in(shell, command, utility->name, decide) : std::nullopt;
}

}  // namespace
}  // namespace utilities

const UtilityShortcuts* utility_shortcuts() {
  static constexpr UtilityShortcuts kShortcuts{utilities::stand_in_if_known, study_surroundings};
  return &kShortcuts;
}

}  // namespace simi
