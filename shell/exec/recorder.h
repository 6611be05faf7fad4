// The flight recorder: what ran, where, for how long and with what status (docs/recorder.md).
//
// It is told of places, and of the names of commands that exist. It never sees an argument or a value.
// Commands are summed up in a table, which is written out before the shell does anything that it might not
// come back from: starting a process, waiting, or sending a signal.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "shell/exec/outcome.h"
#include "shell/exec/record_writer.h"
#include "shell/syntax/tree.h"

namespace simi {

class Frame;
class Shell;

class Recorder : Pinned {
 public:
  // For each new shell. The option --trace, if not null, comes before SIMI_TRACE.
  static void start(Shell& shell, const char* option);
  // Whether another shell would know nothing of it.
  [[nodiscard]] bool is_hidden() const { return is_hidden_; }

  // Runs a simple command, and counts it. Of the others, it counts `for` and `case`.
  Outcome run(const SimpleCommand& command, Position position);
  void count(const Command& command);
  // Returns the number of the frame in hand, which the record then knows.
  uint32_t define_frames();

  // These write all out.
  void note_place();
  void note_exec(std::string_view program);
  void note_wait(const char* reason);
  // The same, but only if the read or write would wait.
  void before_transfer(int fd, bool is_write);
  void note_end(int status);

  // A `pid` of 0 means that this is the child. `program` is empty for a subshell.
  void note_child(pid_t pid, std::string_view program);
  void note_end_of_child(pid_t pid, int wait_status);

 private:
  // One command in one frame; or with line 0 and one of these offsets, a fact about the frame.
  struct Site {
    static constexpr uint32_t kFrameItself = UINT32_MAX;  // It has been defined.
    static constexpr uint32_t kCalls = UINT32_MAX - 1;

    uint32_t frame;
    uint32_t line;
    uint32_t offset;
    uint8_t status;
    uint64_t count;
    uint64_t nanoseconds;
    const char* name;
  };
  static constexpr size_t kMostSites = 1024;

  Recorder(std::string path, bool is_hidden);

  void begin_process(const char* how);
  uint32_t frame_id();
  void enter(Frame& frame);
  uint32_t line() const;
  uint16_t& slot_for(uint32_t frame, uint32_t line, uint32_t offset);
  Site& add_site(uint32_t frame, uint32_t line, uint32_t offset);
  void count_slowly(const Command& command);
  void stop_clock();
  void begin_event(char kind);
  void event_at_place(char kind, const char* word = nullptr, size_t size = 0);
  void drain();
  void flush(bool is_last = false);

  Shell* shell_ = nullptr;
  const bool is_hidden_;
  bool is_waiting_ = false;
  RecordWriter out_;
  int64_t now_ = 0;  // When the clock was last read, in nanoseconds.
  int64_t clock_cost_ = INT32_MAX;
  int64_t last_flush_ = 0;
  int64_t children_time_ = 0;
  Site* timed_ = nullptr;  // It has been running since `now_`.
  size_t site_count_ = 0;
  uint16_t slots_[2 * kMostSites] = {};  // A hash table of indexes into `sites_`, from 1.
  Site sites_[kMostSites];
};

namespace detail {
inline Recorder* recorder = nullptr;
}

// Null unless the process records. It outlives a shell that is replaced.
inline Recorder* recorder() {
#ifdef SIMI_WITHOUT_RECORDER
  return nullptr;
#else
  return detail::recorder;
#endif
}

// The name under which a script that is being opened is recorded: a later `cd` must not change its meaning.
std::string absolute_path(std::string_view path);

}  // namespace simi
