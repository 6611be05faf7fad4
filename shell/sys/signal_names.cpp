#include "shell/sys/signal_names.h"

#include <cstdint>
#include <cstring>

#include "shell/base/text.h"

namespace simi::sys {
namespace {

struct NamedSignal {
  uint8_t number;
  char name[7];
};

// Of two names for one number, the first is the one shown.
constexpr NamedSignal kNames[] = {
    {0, "EXIT"},       {SIGHUP, "HUP"},       {SIGINT, "INT"},   {SIGQUIT, "QUIT"},   {SIGILL, "ILL"},
    {SIGTRAP, "TRAP"}, {SIGABRT, "ABRT"},     {SIGBUS, "BUS"},   {SIGFPE, "FPE"},     {SIGKILL, "KILL"},
    {SIGUSR1, "USR1"}, {SIGSEGV, "SEGV"},     {SIGUSR2, "USR2"}, {SIGPIPE, "PIPE"},   {SIGALRM, "ALRM"},
    {SIGTERM, "TERM"}, {SIGCHLD, "CHLD"},     {SIGCONT, "CONT"}, {SIGSTOP, "STOP"},   {SIGTSTP, "TSTP"},
    {SIGTTIN, "TTIN"}, {SIGTTOU, "TTOU"},     {SIGURG, "URG"},   {SIGXCPU, "XCPU"},   {SIGXFSZ, "XFSZ"},
    {SIGPROF, "PROF"}, {SIGVTALRM, "VTALRM"}, {SIGPOLL, "POLL"}, {SIGWINCH, "WINCH"}, {SIGPWR, "PWR"},
    {SIGSYS, "SYS"},   {SIGIO, "IO"},         {SIGABRT, "IOT"},
#ifdef SIGEMT
    {SIGEMT, "EMT"},
#else
    {SIGSTKFLT, "STKFLT"},
#endif
};

constexpr int kLastRealtime = kSignalCount - 1;

}  // namespace

std::string signal_name(int signal) {
  for (const NamedSignal& named : kNames) {
    if (named.number == signal) return named.name;
  }
  if (signal < SIGRTMIN) return join({Decimal(signal)});
  if (signal == SIGRTMIN || signal == kLastRealtime) return signal == kLastRealtime ? "RTMAX" : "RTMIN";
  return signal <= (SIGRTMIN + kLastRealtime) / 2 ? join({"RTMIN+", Decimal(signal - SIGRTMIN)})
                                                  : join({"RTMAX-", Decimal(kLastRealtime - signal)});
}

std::optional<int> parse_signal(std::string_view text) {
  if (const std::optional<int> number = parse_count(text)) {
    return *number < kSignalCount ? number : std::nullopt;
  }
  std::string name(text);
  for (char& c : name) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
  const std::string_view bare = drop(name, name.starts_with("SIG") ? 3 : 0);
  for (const NamedSignal& named : kNames) {
    if (bare == named.name) return named.number;
  }
  if (bare == "RTMIN" || bare == "RTMAX") return bare == "RTMIN" ? SIGRTMIN : kLastRealtime;
  if (!bare.starts_with("RTMIN+") && !bare.starts_with("RTMAX-")) return std::nullopt;
  const int distance = parse_count(drop(bare, 6)).value_or(kSignalCount);
  if (distance > kLastRealtime - SIGRTMIN) return std::nullopt;
  return bare[5] == '+' ? SIGRTMIN + distance : kLastRealtime - distance;
}

const char* describe_signal(int signal) { return ::strsignal(signal); }

}  // namespace simi::sys
