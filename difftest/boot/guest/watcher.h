// The process that stays beside the boot, and reports on it when it has ended.
#pragma once

namespace simi::difftest::guest {

[[noreturn]] void watch();

}  // namespace simi::difftest::guest
