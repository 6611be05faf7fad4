// Follows the processes of a record, and books their time in a profile.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "recorder/profile.h"

namespace simi::recorder {

class Replay {
 public:
  Replay(Profile& profile, std::function<void(const Span&)> take_span);

  // Throws std::length_error when the profile or the number of processes outgrows its limit.
  void add(const Record& record);
  // For an R record that is simi-trace's own and no shell's.
  void add_end_of_command(const Record& record);
  // Closes what is still under way.
  void finish();

 private:
  struct Frame {
    std::uint64_t caller;
    std::uint32_t line;
    Name function;
    Name file;
  };

  // A process while it is a shell that records.
  struct Shell {
    std::uint64_t begin = 0;
    bool is_subshell = false;
    Place base;  // Where its script was started.
    Name script = nullptr;
    std::uint64_t next_sequence = 0;
    Place place;  // The latest that is known.
    Place exit;   // Of the built-in, if that was the last command.
    Name wait = nullptr;
    std::uint64_t wait_begin = 0;
    std::uint64_t last_reaping = 0;
    std::uint64_t last_child = 0;
    Name failed_program = nullptr;
    Place failed_place;
    std::uint64_t frame = 0;  // The latest that was looked up, and its call.
    const Call* call = nullptr;
  };

  // A program that a process has become.
  struct Run {
    Name program;
    Place place;
    std::uint64_t begin;
    bool is_exec;
    bool is_shell = false;  // The shell's own span stands for it.
  };

  struct Process {
    std::uint64_t pid = 0;
    std::uint64_t parent = 0;
    std::uint64_t first_time = 0;
    std::uint64_t last_time = 0;
    Place origin;
    bool awaits_start = false;  // Its own records have come before its parent's S.
    bool covers_parent = false;
    std::optional<Shell> shell;
    std::optional<Shell> before_exec;  // In case the exec fails.
    std::vector<Run> runs;
    bool is_running = false;  // The last run is not booked yet.
    // For how long recorded shells have run below that program.
    std::uint64_t shells_below = 0;
    std::uint64_t covered_since = 0;
    std::uint64_t covered = 0;
  };

  Process* find(std::uint64_t pid);
  Process& create(std::uint64_t pid, std::uint64_t parent, std::uint64_t time);
  [[nodiscard]] bool has_recording_parent(const Process& process);
  Place place_of(Shell& shell, const Record& record);
  const Call* call_of(Shell& shell, std::uint64_t frame);

  void begin_shell(const Record& record);
  Process* continue_shell(const Record& record);
  void count_line(Shell& shell, const Record& record);
  void start_child(Process& parent, const Record& record);
  void exec(Process& process, const Record& record);
  void reap(Shell& parent, const Record& record);
  void end(Process& process, const Record& record);

  void end_wait(Process& process, std::uint64_t time, bool is_unfinished);
  void end_shell(Process& process, std::uint64_t time, bool is_unfinished);
  void note_ending(const Process& process, Ending::How how, Place place, std::uint64_t status);
  void book_run(const Run& run, std::uint64_t time);
  void end_run(Process& process, std::uint64_t time, std::uint64_t not_before);
  void uncover_parent(Process& process, std::uint64_t time);
  void close(Process& process, std::uint64_t time, bool is_unfinished);
  void give_up(Process& process);
  void forget_programs_without_parents();

  Profile& profile_;
  std::function<void(const Span&)> take_span_;
  Name empty_;
  std::unordered_map<std::uint64_t, Frame> frames_;
  std::map<std::uint64_t, Process> processes_;
};

}  // namespace simi::recorder
