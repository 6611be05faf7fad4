#include "liveness/wait.h"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <thread>
#include <type_traits>

#include "liveness/cancel.h"
#include "observer/child.h"

namespace simi::liveness {
namespace {

using namespace std::chrono_literals;

static_assert(std::is_constructible_v<Wait, Timeout, Until, Recovery>);
static_assert(!std::is_constructible_v<Wait, Until, Recovery>);
static_assert(!std::is_constructible_v<Wait, Timeout, Until>);
static_assert(!std::is_constructible_v<Wait, Timeout, Recovery>);
static_assert(!std::is_default_constructible_v<Timeout>);
static_assert(!std::is_default_constructible_v<Until>);
static_assert(!std::is_constructible_v<Recovery, std::nullptr_t>);

Until never() {
  return Until([] { return false; });
}

Recovery fail() {
  return Recovery([](const Diagnosis&) { FAIL("the wait ran out"); });
}

TEST_CASE("there is no endless timeout and no empty function") {
  for (const double seconds : {-1.0, 1e12, HUGE_VAL, std::nan("")}) {
    CHECK_THROWS_AS(Timeout{std::chrono::duration<double>(seconds)}, std::invalid_argument);
  }
  CHECK_THROWS_AS(Until(std::function<bool()>()), std::invalid_argument);
}

TEST_CASE("the predicate is asked until it holds") {
  int looks = 0;
  CHECK(Wait(Timeout(60s), Until([&] { return ++looks == 3; }), fail()).run() == WaitEnd::kCompleted);
  CHECK(Wait(Timeout(0s), Until([] { return true; }), fail()).run() == WaitEnd::kCompleted);
}

TEST_CASE("a descriptor that is always ready does not put off the timeout") {
  const observer::Pipe pipe = observer::pipe_to_child();
  REQUIRE(write(pipe.write_end.get(), "x", 1) == 1);
  int recoveries = 0;
  const Recovery count([&](const Diagnosis&) { ++recoveries; });
  CHECK(Wait(Timeout(20ms), never(), count).woken_by(pipe.read_end.get()).run() == WaitEnd::kTimedOut);
  CHECK(recoveries == 1);
}

TEST_CASE("cancellation ends waits in other threads, but not those that clean up") {
  // In a process of its own, since it cannot be taken back.
  const pid_t pid = fork();
  if (pid == 0) {
    const Recovery nothing([](const Diagnosis&) {});
    WaitEnd end = WaitEnd::kCompleted;
    std::thread waiter([&] { end = Wait(Timeout(60s), never(), nothing).woken_by(-1).run(); });
    cancel();
    waiter.join();
    const WaitEnd cleanup = Wait(Timeout(1ms), never(), nothing).ignoring_cancellation().run();
    _exit(end == WaitEnd::kCancelled && cleanup == WaitEnd::kTimedOut ? 0 : 1);
  }
  int status = -1;
  waitpid(pid, &status, 0);
  CHECK(status == 0);
}

// A child needs time to reach the state in question, so it is probed until it shows it.
Diagnosis settle(const std::string& script, Condition condition) {
  observer::Pipe pipe = observer::pipe_from_child();
  const observer::Child child({.argv = {"sh", "-c", script},
                               .fds = {{STDOUT_FILENO, pipe.write_end.get()}},
                               .containment = observer::Containment::kProcessGroup});
  Diagnosis found;
  int in_a_row = 0;
  const Until settled([&] {
    found = probe(child.subject({pipe.read_end.get()}));
    in_a_row = found.condition == condition ? in_a_row + 1 : 0;
    return in_a_row == 3;
  });
  CHECK(Wait(Timeout(60s), settled, fail()).run() == WaitEnd::kCompleted);
  return found;
}

TEST_CASE("the probe tells the four kinds of silence apart") {
  CHECK(describe(settle("exit 1", Condition::kFinished)) == "finished but not yet consumed");
  CHECK(settle("echo abc; kill -9 $$", Condition::kFinished).unread_bytes == 4);
  CHECK(describe(settle("kill -9 $$", Condition::kDead)) == "dead");
  CHECK(settle("(while :; do :; done) & wait", Condition::kWorking).processes.size() == 2);
  CHECK(settle("sleep 100 & wait", Condition::kBlocked).processes.back().name == "sleep");
  CHECK(settle("exec yes", Condition::kBlocked).unread_bytes > 0);
  CHECK(describe(settle("kill -STOP $$", Condition::kBlocked)).ends_with("] stopped"));
}

}  // namespace
}  // namespace simi::liveness
