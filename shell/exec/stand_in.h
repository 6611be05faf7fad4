// Standing in for a program, in two steps. A utility first decides, and can only look while it does. Then the
// shell acts on that. Up to the first effect the program can still be started instead, and never after it.
#pragma once

#include <sys/types.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "shell/base/result.h"
#include "shell/exec/external_command.h"

namespace simi {

class Shell;
class Trace;
class UtilityGateway;

// All that the program would write to standard output, and its status.
struct Printout {
  std::string_view text;
  int status;
};

// One change that the program would make to a file.
struct Effect {
  enum class Kind : uint8_t {
    kRemoveFile,
    kRemoveDirectory,
    kRemoveTree,
    kMakeDirectory,
    kMakeFile,
    kMakeLink,  // A symbolic one that holds `source`.
    kRename,    // From `source`.
    kChangeMode,
  };

  Kind kind;
  CString path;
  CString source{};
  mode_t mode = 0;
  int harmless_error = 0;  // This errno value means that it has been done already.
};

// The first may fail, if it then changes nothing. The others have been seen to be possible.
using Effects = std::span<const Effect>;

// The error is the reason why the utility declines.
using Decision = Result<std::variant<Printout, Effects>>;

// The reason that needs no words of its own: nobody knows this use to be the same in every program.
inline constexpr Error kUnknownForm{EDOM};

// A command that may be a utility's.
struct StandIn {
  const Utility& utility;
  Position position;
  bool input_is_private;  // Standard input is a redirection of this command alone.
  const Trace* trace;     // Null unless the outcome is to be traced.

  [[nodiscard]] std::string_view bare_name() const { return utility.name.from(utility.name.rfind('/') + 1); }
};

// What a program would be started with.
struct Surroundings {
  bool has_plain_locale;  // Characters sort by their codes, one by one, and have the cases of ASCII.
  size_t environment_size;
};

// What the layer of utilities offers the executor.
struct UtilityShortcuts {
  // Returns the status, or nothing if the program is to run.
  std::optional<int> (*stand_in)(Shell& shell, const StandIn& command);
  Result<Surroundings> (*study_surroundings)(Shell& shell);
};

// These two are linked only with that layer.

// The error says why the shell stands in for no program at all.
Result<Surroundings> study_surroundings(Shell& shell);

using Decide = Decision(UtilityGateway& gateway, CString program, Arguments arguments);
// `name` is the utility's, and lasts.
std::optional<int> stand_in(Shell& shell, const StandIn& command, const char* name, Decide& decide);

}  // namespace simi
