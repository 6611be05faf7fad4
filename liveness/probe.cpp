#include "liveness/probe.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <thread>

namespace simi::liveness {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kWatchTime{50};
constexpr std::size_t kMostProcesses = 4096;  // A fork bomb grows faster than it can be listed.
constexpr std::size_t kMostDescribed = 8;

// Fields of /proc/PID/stat, counted from the one after the name; see proc(5).
constexpr std::size_t kStateField = 0;
constexpr std::size_t kUserTimeField = 11;
constexpr std::size_t kSystemTimeField = 12;
constexpr std::size_t kExitCodeField = 49;

// Empty if the process has gone, which it may do at any moment.
std::string read_proc(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<std::string> words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<fs::path> threads_of(pid_t pid) {
  std::vector<fs::path> threads;
  std::error_code gone;
  for (fs::directory_iterator entry(fmt::format("/proc/{}/task", pid), gone), end; entry != end;
       entry.increment(gone)) {
    threads.push_back(entry->path());
  }
  return threads;
}

void append_children(pid_t pid, std::vector<pid_t>& pids) {
  for (const fs::path& thread : threads_of(pid)) {
    for (const std::string& child : words(read_proc(thread / "children"))) pids.push_back(std::stoi(child));
  }
}

std::uint64_t context_switches(const fs::path& thread) {
  const std::vector<std::string> status = words(read_proc(thread / "status"));
  const auto label = std::find(status.rbegin(), status.rend(), "voluntary_ctxt_switches:");
  return label == status.rend() || label == status.rbegin() ? 0 : std::stoull(*label.base());
}

// A process is as lively as its liveliest thread: the first one may sleep, or even exit, while others work.
std::optional<Process> inspect(pid_t pid) {
  std::optional<Process> process;
  for (const fs::path& thread : threads_of(pid)) {
    const std::string stat = read_proc(thread / "stat");
    const std::size_t open = stat.find('(');
    const std::size_t close = stat.rfind(')');
    if (close == std::string::npos) continue;
    const std::vector<std::string> fields = words(stat.substr(close + 1));
    if (fields.size() <= kExitCodeField) continue;
    const char state = fields[kStateField].front();
    if (!process) {
      process =
          Process{pid, stat.substr(open + 1, close - open - 1), state, std::stoi(fields[kExitCodeField])};
      std::ranges::replace_if(
          process->name, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
      if (std::string place = read_proc(thread / "wchan"); place != "0")
        process->waiting_in = std::move(place);
    }
    if (state == 'R' || !process->alive()) process->state = state;
    process->activity += std::stoull(fields[kUserTimeField]) + std::stoull(fields[kSystemTimeField]) +
                         context_switches(thread);
  }
  return process;
}

std::size_t unread_bytes(const Subject& subject) {
  std::size_t total = 0;
  for (const int fd : subject.outputs) {
    if (int count = 0; ioctl(fd, FIONREAD, &count) == 0) total += count;
  }
  return total;
}

bool exited_uncollected(pid_t pid) {
  const std::optional<Process> process = inspect(pid);
  return process && WIFEXITED(process->wait_status);
}

// What one look shows; "blocked" stands only if a second look shows the same.
Diagnosis glance(const Subject& subject) {
  Diagnosis seen{Condition::kBlocked, living_processes(subject), unread_bytes(subject)};
  if (seen.processes.empty()) {
    const bool unconsumed = seen.unread_bytes > 0 || exited_uncollected(subject.pid);
    seen.condition = unconsumed ? Condition::kFinished : Condition::kDead;
  } else if (std::ranges::any_of(seen.processes, [](const Process& p) { return p.state == 'R'; })) {
    seen.condition = Condition::kWorking;
  }
  return seen;
}

bool moved(const Diagnosis& before, const Diagnosis& after) {
  const auto same = [](const Process& a, const Process& b) {
    return a.pid == b.pid && a.activity == b.activity;
  };
  return before.unread_bytes != after.unread_bytes ||
         !std::ranges::equal(before.processes, after.processes, same);
}

}  // namespace

std::vector<Process> living_processes(const Subject& subject) {
  std::vector<pid_t> pids;
  if (subject.reaper != 0) {
    append_children(subject.reaper, pids);
  } else if (subject.pid != 0) {
    pids.push_back(subject.pid);
  }
  std::vector<Process> living;
  for (std::size_t i = 0; i < std::min(pids.size(), kMostProcesses); ++i) {
    std::optional<Process> process = inspect(pids[i]);
    if (!process || !process->alive()) continue;
    append_children(process->pid, pids);
    living.push_back(std::move(*process));
  }
  return living;
}

Diagnosis probe(const Subject& subject) {
  const Diagnosis before = glance(subject);
  const bool at_rest = before.condition == Condition::kFinished || before.condition == Condition::kDead;
  // Even a running process is watched: it may only be on its way to sleep, or to its exit.
  if (!at_rest) std::this_thread::sleep_for(kWatchTime);
  Diagnosis after = glance(subject);
  if (after.condition == Condition::kBlocked && moved(before, after)) after.condition = Condition::kWorking;
  return after;
}

std::string_view name(Condition condition) {
  switch (condition) {
    case Condition::kFinished:
      return "finished";
    case Condition::kDead:
      return "dead";
    case Condition::kWorking:
      return "working";
    case Condition::kBlocked:
      return "blocked";
  }
  return {};
}

std::string describe(const std::vector<Process>& processes) {
  std::string text;
  for (std::size_t i = 0; i < std::min(processes.size(), kMostDescribed); ++i) {
    const Process& process = processes[i];
    text += fmt::format("{}{}[{}]", i == 0 ? "" : ", ", process.name, process.pid);
    if (process.state == 'R') {
      text += " running";
    } else if (process.state == 'T' || process.state == 't') {
      text += " stopped";
    } else if (!process.waiting_in.empty()) {
      text += " in " + process.waiting_in;
    }
  }
  if (processes.size() > kMostDescribed)
    text += fmt::format(" and {} more", processes.size() - kMostDescribed);
  return text;
}

std::string describe(const Diagnosis& diagnosis) {
  std::string text(name(diagnosis.condition));
  if (diagnosis.condition == Condition::kFinished) text += " but not yet consumed";
  if (!diagnosis.processes.empty()) text += ": " + describe(diagnosis.processes);
  if (diagnosis.unread_bytes > 0) text += fmt::format(" ({} bytes unread)", diagnosis.unread_bytes);
  return text;
}

}  // namespace simi::liveness
