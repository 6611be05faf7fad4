#include "recorder/replay.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

namespace simi::recorder {
namespace {

constexpr std::size_t kMostBytes = std::size_t{128} << 20;
constexpr std::size_t kMostProcesses = 65536;
constexpr std::size_t kLongestChain = 256;
constexpr std::size_t kMostRuns = 8;  // Of one process, by exec.
constexpr std::uint64_t kSignalStatus = 128;

std::uint64_t nanoseconds(const Record& record) { return record.time * 1000; }

// The records of different processes are not quite in the order of time.
std::uint64_t between(std::uint64_t begin, std::uint64_t end) { return end > begin ? end - begin : 0; }

bool is_for_children(Name wait) { return *wait == "child" || *wait == "jobs"; }

std::size_t depth_of(Place place) {
  std::size_t depth = 0;
  for (; place.call != nullptr; place = place.call->from) ++depth;
  return depth;
}

}  // namespace

Replay::Replay(Profile& profile, std::function<void(const Span&)> take_span)
    : profile_(profile), take_span_(std::move(take_span)), empty_(profile.name("")) {}

Replay::Process* Replay::find(std::uint64_t pid) {
  const auto found = processes_.find(pid);
  return found == processes_.end() ? nullptr : &found->second;
}

Replay::Process& Replay::create(std::uint64_t pid, std::uint64_t parent, std::uint64_t time) {
  if (Process* earlier = find(pid)) give_up(*earlier);
  return processes_[pid] = {.pid = pid, .parent = parent, .first_time = time, .last_time = time};
}

// Only such a parent tells how a process ended.
bool Replay::has_recording_parent(const Process& process) {
  const Process* parent = find(process.parent);
  return parent != nullptr && parent != &process && parent->shell;
}

const Call* Replay::call_of(Shell& shell, std::uint64_t frame) {
  std::vector<Frame> chain;
  for (; frame != 0 && chain.size() < kLongestChain; frame = chain.back().caller) {
    const auto found = frames_.find(frame);
    if (found == frames_.end()) ++profile_.missing.frames;
    chain.push_back(found == frames_.end() ? Frame{0, 0, empty_, profile_.name("(lost)")} : found->second);
  }
  if (chain.empty()) chain.push_back({0, 0, empty_, shell.script != nullptr ? shell.script : empty_});
  const Call* call = nullptr;
  for (auto each = chain.rbegin(); each != chain.rend(); ++each)
    call =
        profile_.call({call != nullptr ? Place{call, each->line} : shell.base, each->function, each->file});
  if (shell.script == nullptr) shell.script = chain.back().file;
  return call;
}

Place Replay::place_of(Shell& shell, const Record& record) {
  if (shell.call == nullptr || shell.frame != record.frame) shell.call = call_of(shell, record.frame);
  shell.frame = record.frame;
  return {shell.call, record.frame == 0 ? 0 : static_cast<std::uint32_t>(record.line)};
}

void Replay::add(const Record& record) {
  if (profile_.bytes() + frames_.size() * 2 * sizeof(Frame) > kMostBytes)
    throw std::length_error("it names too many different places");
  if (processes_.size() >= kMostProcesses) forget_programs_without_parents();
  const std::uint64_t time = nanoseconds(record);
  if (record.kind != Kind::kFrame && record.kind != Kind::kLine) {
    profile_.first_time = std::min(profile_.first_time, time);
    profile_.last_time = std::max(profile_.last_time, time);
  }
  if (record.kind == Kind::kProcess) return begin_shell(record);
  Process* const process = continue_shell(record);
  if (process == nullptr) return;
  Shell& shell = *process->shell;
  if (shell.begin == 0) shell.begin = time;
  process->last_time = std::max(process->last_time, time);
  switch (record.kind) {
    case Kind::kFrame:
      frames_[record.frame] = {record.caller, static_cast<std::uint32_t>(record.line),
                               profile_.name(record.name),
                               profile_.name(std::filesystem::path(record.file).lexically_normal().native())};
      return;
    case Kind::kLine:
      return count_line(shell, record);
    case Kind::kStart:
      return start_child(*process, record);
    case Kind::kExec:
      return exec(*process, record);
    case Kind::kReap:
      return reap(shell, record);
    case Kind::kWait:
    case Kind::kAt:
      end_wait(*process, time, false);
      shell.place = place_of(shell, record);
      shell.wait = record.kind == Kind::kWait ? profile_.name(record.name) : nullptr;
      shell.wait_begin = time;
      return;
    case Kind::kGoOn:
      return end_wait(*process, time, false);
    case Kind::kEnd:
      return end(*process, record);
    case Kind::kProcess:
      return;
  }
}

void Replay::add_end_of_command(const Record& record) {
  if (find(record.relative) == nullptr) return;
  profile_.last_time = std::max(profile_.last_time, nanoseconds(record));
  Shell outside;
  reap(outside, record);
}

void Replay::begin_shell(const Record& record) {
  const std::uint64_t time = nanoseconds(record);
  Process* process = find(record.pid);
  if (process != nullptr && process->shell && process->shell->begin == time) return;  // A log may repeat it.
  Shell shell{.begin = time, .is_subshell = record.name == "fork", .next_sequence = 1};
  ++(shell.is_subshell ? profile_.subshells : profile_.shells);
  // Its parent has started it, or it has started over by exec. Otherwise the id is being used again.
  const bool goes_on = process != nullptr && time >= process->last_time &&
                       (process->parent == record.relative || process->before_exec) &&
                       (!process->shell || process->shell->wait == nullptr);
  if (!goes_on) process = &create(record.pid, record.relative, time);
  Process* const parent = record.relative == record.pid ? nullptr : find(record.relative);
  if (!goes_on && parent != nullptr) {
    process->awaits_start = parent->shell.has_value();
    if (parent->shell) {
      process->origin = parent->shell->place;
    } else if (parent->is_running) {
      process->origin = parent->runs.back().place;
      process->covers_parent = true;
      if (parent->shells_below++ == 0) parent->covered_since = time;
    }
  }
  if (process->shell) end_shell(*process, time, false);
  if (process->is_running) {
    process->origin = process->runs.back().place;
    process->runs.back().is_shell = true;
    end_run(*process, time, 0);
  }
  if (!shell.is_subshell) {
    if (depth_of(process->origin) < kLongestChain) shell.base = process->origin;
  } else if (parent != nullptr && (parent->shell || parent->before_exec)) {
    const Shell& original = parent->shell ? *parent->shell : *parent->before_exec;
    shell.base = original.base;
    shell.script = original.script;
    shell.place = process->origin;
  }
  process->before_exec.reset();
  process->shell = shell;
  process->last_time = time;
}

// Null for a record that has been seen already.
Replay::Process* Replay::continue_shell(const Record& record) {
  Process* process = find(record.pid);
  if (process != nullptr && process->before_exec) {
    if (record.sequence < process->before_exec->next_sequence) return nullptr;
    // The exec has failed.
    process->shell = std::exchange(process->before_exec, std::nullopt);
    process->shell->begin = process->last_time;
    process->runs.pop_back();
    process->is_running = false;
  }
  if (process == nullptr) process = &create(record.pid, 0, nanoseconds(record));
  if (!process->shell) {
    ++profile_.missing.beginnings;
    process->is_running = false;
    process->shell = Shell{};
  }
  Shell& shell = *process->shell;
  if (record.sequence < shell.next_sequence) return nullptr;
  profile_.missing.records += record.sequence - shell.next_sequence;
  shell.next_sequence = record.sequence + 1;
  return process;
}

void Replay::count_line(Shell& shell, const Record& record) {
  const Place place = place_of(shell, record);
  if (record.counts_calls()) {
    profile_.calls[place.call] += record.count;
    return;
  }
  Cost& cost = profile_.accounts[{place, Use::kShell, profile_.name(record.name)}];
  cost.count += record.count;
  cost.time += record.own;
  if (place.line == 0) return;
  // Commands are listed in the order of their first starts, and the `exit` that ends a shell starts once.
  if (record.name == "exit") {
    shell.exit = place;
  } else if (record.count > 0) {
    shell.exit = {};
  }
  if (shell.place.call == nullptr) shell.place = place;
}

void Replay::start_child(Process& parent, const Record& record) {
  if (record.relative == record.pid) return;
  const Place place = place_of(*parent.shell, record);
  const std::uint64_t time = nanoseconds(record);
  parent.shell->last_child = record.relative;
  Process* child = find(record.relative);
  const bool is_ahead = child != nullptr && child->awaits_start && child->parent == record.pid;
  if (!is_ahead) child = &create(record.relative, record.pid, time);
  child->awaits_start = false;
  child->origin = place;
  if (record.name.empty()) return;
  const Run run{profile_.name(record.name), place, time, false, is_ahead};
  child->runs.insert(child->runs.begin(), run);
  if (is_ahead) {
    book_run(run, between(time, child->first_time));
  } else {
    child->is_running = true;
  }
}

void Replay::exec(Process& process, const Record& record) {
  const std::uint64_t time = nanoseconds(record);
  const Place place = place_of(*process.shell, record);
  process.before_exec = process.shell;
  end_shell(process, time, false);
  if (process.runs.size() >= kMostRuns) process.runs.pop_back();
  process.runs.push_back({profile_.name(record.name), place, time, true});
  process.is_running = true;
  // No record will tell when it ends, so its time stays with the program above.
  uncover_parent(process, time);
}

void Replay::reap(Shell& parent, const Record& record) {
  Process* const child = find(record.relative);
  // Process 1 also reaps orphans.
  if (child == nullptr || record.relative == record.pid) return;
  const std::uint64_t time = nanoseconds(record);
  if (child->shell && record.status > kSignalStatus) {
    child->last_time = time;
    note_ending(*child, Ending::How::kKilled, child->shell->place, record.status);
    // The program that it was waiting for has lasted at least until then.
    Process* const awaited = child->shell->wait != nullptr ? find(child->shell->last_child) : nullptr;
    if (awaited != nullptr && awaited->is_running && is_for_children(child->shell->wait))
      awaited->last_time = time;
  } else if (child->shell) {
    ++profile_.missing.ends;
  }
  if (child->is_running) {
    // The programs of a pipeline run side by side. Each is given the time for which it was the next to end.
    const bool is_foreground = !child->runs.back().is_exec;
    end_run(*child, time, is_foreground ? parent.last_reaping : 0);
    if (is_foreground) parent.last_reaping = time;
  }
  if (!child->runs.empty()) {
    const Run& run = child->runs.front();
    profile_.programs[run.program].cpu += record.cpu * 1000;
    profile_.programs[run.program].failures += record.status != 0 ? 1 : 0;
    if (record.status != 0 && run.place.line != 0 && child->parent == record.pid) {
      parent.failed_program = run.program;
      parent.failed_place = run.place;
    }
  }
  close(*child, time, false);
  processes_.erase(record.relative);
}

void Replay::end(Process& process, const Record& record) {
  using enum Ending::How;
  Shell& shell = *process.shell;
  const std::uint64_t time = nanoseconds(record);
  end_wait(process, time, false);
  if (record.name != "end") {
    note_ending(process, record.name == "errexit" ? kErrexit : kError, place_of(shell, record),
                record.status);
  } else if (record.status != 0 && !shell.is_subshell) {
    note_ending(process, kExit, shell.exit.call != nullptr ? shell.exit : place_of(shell, record),
                record.status);
  }
  end_shell(process, time, false);
  if (has_recording_parent(process)) return;
  close(process, time, false);
  processes_.erase(record.pid);
}

void Replay::end_wait(Process& process, std::uint64_t time, bool is_unfinished) {
  Shell& shell = *process.shell;
  const Name wait = std::exchange(shell.wait, nullptr);
  if (wait == nullptr || is_for_children(wait)) return;
  Cost& cost = profile_.accounts[{shell.place, Use::kWait, wait}];
  ++cost.count;
  cost.time += between(shell.wait_begin, time);
  take_span_({Use::kWait, process.pid, shell.wait_begin, std::max(shell.wait_begin, time), wait, shell.place,
              false, is_unfinished});
}

void Replay::end_shell(Process& process, std::uint64_t time, bool is_unfinished) {
  end_wait(process, time, is_unfinished);
  const Shell& shell = *process.shell;
  if (shell.begin != 0) {
    take_span_({Use::kShell, process.pid, shell.begin, std::max(shell.begin, time),
                shell.script != nullptr ? shell.script : empty_, process.origin, shell.is_subshell,
                is_unfinished});
  }
  process.shell.reset();
}

void Replay::note_ending(const Process& process, Ending::How how, Place place, std::uint64_t status) {
  const Shell& shell = *process.shell;
  Ending ending{how, shell.is_subshell, place, status, shell.wait != nullptr ? shell.wait : empty_, empty_};
  if (shell.wait != nullptr) {
    const Process* child = find(shell.last_child);
    if (is_for_children(shell.wait) && child != nullptr && child->parent == process.pid &&
        !child->runs.empty())
      ending.program = child->runs.front().program;
  } else if (shell.failed_program != nullptr && (how == Ending::How::kExit || shell.failed_place == place)) {
    ending.program = shell.failed_program;
    ending.program_place = shell.failed_place;
  }
  Occurrences& occurrences = profile_.endings[ending];
  occurrences = {occurrences.count + 1, process.pid, process.last_time};
}

void Replay::book_run(const Run& run, std::uint64_t time) {
  Cost& cost =
      profile_.accounts[{run.place, is_sleep(*run.program) ? Use::kWait : Use::kProgram, run.program}];
  ++cost.count;
  cost.time += time;
  ProgramCost& program = profile_.programs[run.program];
  ++program.count;
  program.own += time;
}

void Replay::end_run(Process& process, std::uint64_t time, std::uint64_t not_before) {
  const Run& run = process.runs.back();
  if (process.shells_below > 0) process.covered += between(process.covered_since, time);
  book_run(run, between(process.covered, between(std::max(run.begin, not_before), time)));
  process.is_running = false;
  process.shells_below = process.covered = 0;
}

void Replay::uncover_parent(Process& process, std::uint64_t time) {
  Process* const parent = std::exchange(process.covers_parent, false) ? find(process.parent) : nullptr;
  if (parent != nullptr && parent->shells_below > 0 && --parent->shells_below == 0)
    parent->covered += between(parent->covered_since, time);
}

void Replay::close(Process& process, std::uint64_t time, bool is_unfinished) {
  if (process.shell) end_shell(process, time, is_unfinished);
  if (process.is_running) {
    profile_.programs[process.runs.back().program].unfinished += 1;
    end_run(process, time, 0);
  }
  uncover_parent(process, time);
  for (const Run& run : process.runs) {
    profile_.programs[run.program].total += between(run.begin, time);
    if (run.is_shell) continue;
    take_span_({is_sleep(*run.program) ? Use::kWait : Use::kProgram, process.pid, run.begin,
                std::max(run.begin, time), run.program, run.place, false, is_unfinished});
  }
}

// For a process whose end no record tells.
void Replay::give_up(Process& process) {
  if (process.shell) note_ending(process, Ending::How::kNever, process.shell->place, 0);
  close(process, process.last_time, process.shell || process.is_running);
}

void Replay::forget_programs_without_parents() {
  for (auto each = processes_.begin(); each != processes_.end();) {
    const bool stays = each->second.shell || has_recording_parent(each->second);
    if (!stays) give_up(each->second);
    each = stays ? std::next(each) : processes_.erase(each);
  }
  if (processes_.size() > kMostProcesses / 2)
    throw std::length_error("too many of its processes run at once");
}

void Replay::finish() {
  for (auto& [pid, process] : processes_) {
    if (process.shell) note_ending(process, Ending::How::kNever, process.shell->place, 0);
  }
  std::vector<std::uint64_t> ends;
  for (auto& [pid, process] : processes_) {
    // What a shell is still waiting for has lasted at least as long as the record.
    const bool is_awaited =
        process.is_running && !process.runs.back().is_exec && has_recording_parent(process);
    ends.push_back(is_awaited || process.shell ? profile_.last_time : process.last_time);
  }
  auto time = ends.begin();
  for (auto& [pid, process] : processes_) close(process, *time++, process.shell || process.is_running);
  processes_.clear();
}

}  // namespace simi::recorder
