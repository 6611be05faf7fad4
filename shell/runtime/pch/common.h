// The headers that most files include. With -Db_pch=true they are compiled once, for a third of the time.
#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell/base/text.h"
#include "shell/exec/shell.h"
