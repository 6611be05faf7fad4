// The names of signals. Their numbers differ between processors, and come from the C library's headers.
#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <string_view>

namespace simi::sys {

// One more than the highest signal.
inline constexpr int kSignalCount = NSIG;

// "HUP" for SIGHUP, and the number itself for a signal without a name.
std::string signal_name(int signal);
// Takes a number, or a name in either case with or without "SIG". "EXIT" is 0.
std::optional<int> parse_signal(std::string_view text);
// Such as "Terminated".
const char* describe_signal(int signal);

}  // namespace simi::sys
