// Linked in place of this layer when the option `utilities` is off.
#include "shell/utilities/shortcuts.h"

namespace simi {

const UtilityShortcuts* utility_shortcuts() { return nullptr; }

}  // namespace simi
