// The same as lab.h, for a target whose files mostly read or write JSON.
#include <nlohmann/json.hpp>

#include "tools/pch/lab.h"
