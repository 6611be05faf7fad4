#include "observer/supervise.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "observer/child.h"

namespace simi::observer {
namespace {

using namespace std::chrono_literals;
using liveness::Timeout;

const Supervision kPatient{.timeout = Timeout(60s)};

Command shell(const std::string& script, Containment containment = Containment::kKeeper) {
  return {.argv = {"sh", "-c", script}, .containment = containment};
}

Containment either_containment() {
  Containment containment = Containment::kKeeper;
  SUBCASE("under a keeper") {}
  SUBCASE("in a process group") { containment = Containment::kProcessGroup; }
  return containment;
}

bool exists(const std::string& pid) { return kill(std::stoi(pid), 0) == 0; }

std::ptrdiff_t open_fds() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

TEST_CASE("an exit code is told from a signal") {
  const Containment containment = either_containment();
  CHECK(supervise(shell("exit 137", containment), kPatient).exit == Exit::code(137));
  CHECK(supervise(shell("kill -9 $$", containment), kPatient).exit == Exit::signal(SIGKILL));
}

TEST_CASE("the child gets its environment, directory and input") {
  Command command = shell("echo $A$HOME; pwd; cat >&2", either_containment());
  command.environment = {"A=1"};
  command.directory = "/usr";
  const std::string input(300'000, 'x');
  const Observation seen = supervise(command, {.timeout = Timeout(60s), .input = input});
  CHECK(seen.ending == Ending::kExited);
  CHECK(seen.out.bytes == "1\n/usr\n");
  CHECK(seen.err.bytes == input);
  CHECK(seen.all_ended);
  CHECK(seen.output_complete);
}

TEST_CASE("input that the child does not read harms nobody") {
  const std::string input(300'000, 'x');
  CHECK(supervise(shell("exec <&-"), {.timeout = Timeout(60s), .input = input}).exit == Exit::code(0));
}

TEST_CASE("descriptors can trade places, and no others leak") {
  const Fd zero(open("/dev/zero", O_RDONLY));
  const Fd null(open("/dev/null", O_RDONLY));
  const Fd unrelated(open("/dev/full", O_RDONLY));
  Command command{.argv = {"readlink"}, .fds = {{zero.get(), null.get()}, {null.get(), zero.get()}}};
  for (const Fd* fd : {&zero, &null, &unrelated})
    command.argv.push_back("/proc/self/fd/" + std::to_string(fd->get()));
  CHECK(supervise(command, kPatient).out.bytes == "/dev/null\n/dev/zero\n");
}

TEST_CASE("a command that cannot start is an error, not an exit code") {
  const Command command{.argv = {"/no/such/program"}, .containment = either_containment()};
  CHECK_THROWS_WITH_AS(std::ignore = supervise(command, kPatient),
                       "cannot run /no/such/program: No such file or directory", SpawnError);
}

TEST_CASE("a timeout is probed and then ends the child") {
  const Observation seen = supervise(shell("while :; do :; done", either_containment()), {Timeout(50ms)});
  CHECK(seen.ending == Ending::kTimedOut);
  CHECK(seen.diagnosis.value_or(liveness::Diagnosis{}).condition == liveness::Condition::kWorking);
  CHECK(seen.exit == Exit::signal(SIGKILL));
}

TEST_CASE("endless output is capped") {
  const Observation seen =
      supervise(shell("yes", either_containment()), {.timeout = Timeout(60s), .output_limit = 5});
  CHECK(seen.ending == Ending::kOutputLimit);
  CHECK(seen.out.bytes == "y\ny\ny");
}

TEST_CASE("output is over the limit only from the first byte too many") {
  const Supervision three{.timeout = Timeout(60s), .output_limit = 3};
  CHECK(supervise(shell("printf abc"), three).ending == Ending::kExited);
  CHECK(supervise(shell("printf abcd"), three).ending == Ending::kOutputLimit);
}

TEST_CASE("an orphan in a session of its own is ended, though it holds the pipe") {
  const Observation seen = supervise(shell("echo $(setsid sh -c 'sleep 100 >&2 & echo $!')"), kPatient);
  CHECK(seen.exit == Exit::code(0));
  CHECK(seen.leftovers.size() == 1);
  CHECK(seen.output_complete);
  CHECK_FALSE(exists(seen.out.bytes));
}

TEST_CASE("without a keeper the process group is ended") {
  CHECK(supervise(shell("sleep 100 &", Containment::kProcessGroup), kPatient).output_complete);
}

TEST_CASE("a child that signals its group does not hit us") {
  CHECK(supervise(shell("kill 0", either_containment()), kPatient).exit == Exit::signal(SIGTERM));
}

TEST_CASE("a killed keeper is a failure of the instrument") {
  CHECK_THROWS_AS(std::ignore = supervise(shell("kill -9 $PPID"), kPatient), std::runtime_error);
}

TEST_CASE("a child does not outlive its object") {
  const pid_t pid = Child(shell("exec sleep 100", either_containment())).pid();
  CHECK(kill(pid, 0) == -1);
}

TEST_CASE("threads get their own results and leak no descriptor") {
  const Containment containment = either_containment();
  const std::ptrdiff_t before = open_fds();
  const auto work = [&](int id) {
    for (int round = 0; round < 10; ++round) {
      const std::string text = std::to_string(id);
      const Observation seen = supervise(shell("sleep 100 & cat; exit " + text, containment),
                                         {.timeout = Timeout(60s), .input = text});
      CHECK(seen.exit == Exit::code(id));
      CHECK(seen.out.bytes == text);
    }
  };
  { const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 2), std::jthread(work, 3)}; }
  CHECK(open_fds() == before);
}

}  // namespace
}  // namespace simi::observer
