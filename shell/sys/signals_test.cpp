#include "shell/sys/signals.h"

#include <cstring>

#include "shell/unit_tests/support.h"

namespace simi::sys {
namespace {

TEST_CASE("signals have the names and numbers that the C library gives them") {
  for (int signal = 1; signal < 32; ++signal) CHECK(signal_name(signal) == ::sigabbrev_np(signal));
  CHECK(signal_name(SIGRTMIN) == "RTMIN");
  CHECK(signal_name(SIGRTMIN + 1) == "RTMIN+1");
  CHECK(signal_name(SIGRTMAX - 1) == "RTMAX-1");
  CHECK(signal_name(SIGRTMAX) == "RTMAX");
}

TEST_CASE("every signal's name is read back") {
  for (int signal = 0; signal < kSignalCount; ++signal) CHECK(parse_signal(signal_name(signal)) == signal);
}

TEST_CASE("a signal may be named in either case, with or without SIG") {
  for (const char* text : {"15", "TERM", "term", "SIGTERM", "SigTerm"}) CHECK(parse_signal(text) == SIGTERM);
  CHECK(parse_signal("EXIT") == 0);
  CHECK(parse_signal("IO") == SIGIO);
  CHECK(parse_signal("rtmin+30") == SIGRTMAX);
}

TEST_CASE("a name or number beyond the signals is refused") {
  for (const char* text : {"", "SIG", "65", "-1", "TERM ", "TERMS", "RTMIN+", "RTMIN+31", "RTMAX-31",
                           "RTMAX+1", "RTMIN+2147483647"}) {
    CHECK_MESSAGE(!parse_signal(text), text);
  }
}

TEST_CASE("pending signals come lowest first, and each once") {
  mark_pending(SIGTERM);
  mark_pending(SIGHUP);
  mark_pending(SIGHUP);
  CHECK(first_pending_signal() == SIGHUP);
  CHECK(take_signal(SIGHUP));
  CHECK_FALSE(take_signal(SIGHUP));
  CHECK(any_signal_pending());
  CHECK(take_signal(SIGTERM));
  CHECK_FALSE(any_signal_pending());
}

}  // namespace
}  // namespace simi::sys
