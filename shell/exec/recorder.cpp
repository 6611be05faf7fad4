#include "shell/exec/recorder.h"

#include <sys/wait.h>

#include <cstring>

#include "shell/base/rare.h"
#include "shell/base/text.h"
#include "shell/exec/shell.h"
#include "shell/exec/simple_command.h"
#include "shell/sys/appending.h"
#include "shell/sys/process.h"
#include "shell/sys/resources.h"
#include "shell/sys/signals.h"

namespace simi {
namespace {

constexpr std::string_view kVariable = "SIMI_TRACE";
// Reading the clock takes as long as a command. So after its first starts, one start in so many stands for
// all.
constexpr uint64_t kStride = 16;
constexpr int64_t kFlushInterval = 250000000;
// Deeper calls are recorded without their callers, so that endless recursion has a bounded number of frames.
constexpr unsigned kLongestChain = 64;

uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

uint64_t mix(uint64_t hash, std::string_view text) {
  for (uint64_t word; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    hash = mix(hash, word);
  }
  uint64_t rest = text.size();
  for (const char c : text) rest = rest << 8 | static_cast<unsigned char>(c);
  return mix(hash, rest);
}

SIMI_RARE int64_t processor_time(bool of_children) {
  const sys::ProcessorTime time = sys::processor_time(of_children).value_or({});
  return time.user + time.system;
}

}  // namespace

SIMI_RARE std::string absolute_path(std::string_view path) {
  const std::string directory = path.starts_with('/') ? "" : sys::working_directory().value_or(".");
  return join({directory, directory.empty() || directory == "/" ? "" : "/", path});
}

Recorder::Recorder(std::string path, bool is_hidden) : is_hidden_(is_hidden), out_(std::move(path)) {}

SIMI_RARE void Recorder::start([[maybe_unused]] Shell& shell, [[maybe_unused]] const char* option) {
#ifndef SIMI_WITHOUT_RECORDER
  Recorder*& self = detail::recorder;
  if (!self) {
    const std::string_view path = option ? CString(option) : shell.variables.value_of(kVariable);
    if (path.empty() || sys::has_borrowed_ids()) return;
    self = new Recorder(absolute_path(path), option != nullptr);
    // Other shells may start in other directories.
    if (!option) (void)shell.variables.assign(kVariable, self->out_.path());
  }
  self->shell_ = &shell;
  self->begin_process("shell");
  self->children_time_ = processor_time(true);
  self->flush();
#endif
}

SIMI_RARE void Recorder::begin_process(const char* how) {
  out_.start_over();
  children_time_ = 0;
  begin_event('P');
  out_.number(sys::parent_id());
  out_.word(how);
  out_.end();
}

uint32_t Recorder::frame_id() {
  Frame* const frame = shell_->frame;
  if (frame && frame->id == 0) enter(*frame);
  return frame ? frame->id : 0;
}

// A frame's number is a hash of the whole chain, and so needs no table. A function that calls itself stays in
// its frame. The call is counted as line 0.
void Recorder::enter(Frame& frame) {
  const Frame* const caller = frame.caller;
  if (caller && caller->name == frame.name && caller->file == frame.file) {
    frame.id = caller->id;
  } else {
    frame.caller_id = caller && shell_->call_depth <= kLongestChain ? caller->id : 0;
    const uint64_t call = uint64_t{frame.caller_id} << 32 | frame.line;
    frame.id = static_cast<uint32_t>(mix(mix(mix(0, call), frame.name), frame.file)) | 1;
  }
  const uint16_t slot = slot_for(frame.id, 0, Site::kCalls);
  Site& calls = slot != 0 ? sites_[slot - 1] : add_site(define_frames(), 0, Site::kCalls);
  calls.name = "()";
  ++calls.count;
}

// What a prompt runs stands in no file.
uint32_t Recorder::line() const { return shell_->expands_prompt ? 0 : shell_->line_in_file(); }

uint16_t& Recorder::slot_for(uint32_t frame, uint32_t line, uint32_t offset) {
  for (size_t index = mix(frame, uint64_t{line} << 32 | offset);; ++index) {
    uint16_t& slot = slots_[index % std::size(slots_)];
    if (slot == 0) return slot;
    const Site& site = sites_[slot - 1];
    if (site.frame == frame && site.line == line && site.offset == offset) return slot;
  }
}

SIMI_RARE Recorder::Site& Recorder::add_site(uint32_t frame, uint32_t line, uint32_t offset) {
  if (site_count_ == kMostSites) drain();
  uint16_t& slot = slot_for(frame, line, offset);
  if (slot == 0) {
    sites_[site_count_++] = {frame, line, offset};
    slot = static_cast<uint16_t>(site_count_);
  }
  return sites_[slot - 1];
}

SIMI_RARE uint32_t Recorder::define_frames() {
  const uint32_t innermost = frame_id();
  uint32_t id = innermost;
  for (const Frame* frame = shell_->frame; id != 0 && slot_for(id, 0, Site::kFrameItself) == 0;
       frame = frame->caller) {
    if (frame->caller && frame->caller->id == id) continue;
    add_site(id, 0, Site::kFrameItself);
    out_.begin('F');
    for (const uint32_t number : {id, frame->caller_id, frame->line}) out_.number(number);
    out_.word(frame->name);
    out_.word(frame->file);
    out_.end();
    id = frame->caller_id;
  }
  return innermost;
}

// Ends the timing of a command, or a wait.
SIMI_RARE void Recorder::stop_clock() {
  const int64_t before = std::exchange(now_, sys::steady_nanoseconds());
  if (Site* const site = std::exchange(timed_, nullptr)) {
    site->nanoseconds +=
        std::max<int64_t>(now_ - before - clock_cost_, 0) * (site->count > kStride ? kStride : 1);
  }
  if (!std::exchange(is_waiting_, false)) return;
  out_.begin('G');
  out_.number(now_ / 1000);
  out_.end();
}

void Recorder::count(const Command& command) {
  if (timed_ || is_waiting_) stop_clock();
  const uint16_t slot = slot_for(frame_id(), line(), command.span.begin);
  const uint64_t count = slot == 0 ? 1 : sites_[slot - 1].count + 1;
  if (count <= kStride || count % kStride == 0) return count_slowly(command);
  sites_[slot - 1].count = count;
}

SIMI_RARE void Recorder::count_slowly(const Command& command) {
  const bool is_due = now_ - last_flush_ > kFlushInterval || site_count_ + kLongestChain + 2 > kMostSites;
  if (is_due && !shell_->light_subshell) note_place();
  const uint32_t frame = define_frames();
  Site& site = add_site(frame, line(), command.span.begin);
  ++site.count;
  // Of two readings in a row, the difference is what a reading adds to the time that it measures.
  const int64_t before = sys::steady_nanoseconds();
  now_ = sys::steady_nanoseconds();
  clock_cost_ = std::min(clock_cost_, now_ - before);
  timed_ = &site;
}

Outcome Recorder::run(const SimpleCommand& command, Position position) {
  Shell& shell = *shell_;
  const uint32_t first_line = line();
  count(command);
  const Outcome outcome = run_simple_command(shell, command, position);
  const char* const name = std::exchange(shell.name_of_builtin, nullptr);
  if (is_waiting_) stop_clock();
  if (shell.is_abandoned()) return outcome;
  // The table may have been written out meanwhile.
  const uint16_t slot = slot_for(frame_id(), first_line, command.span.begin);
  if (slot == 0 && !name) return outcome;
  Site& site = slot != 0 ? sites_[slot - 1] : add_site(define_frames(), first_line, command.span.begin);
  site.name = name;
  site.status = outcome.status;
  return outcome;
}

SIMI_RARE void Recorder::drain() {
  stop_clock();
  for (const Site& site : std::span(sites_, site_count_)) {
    if (site.offset == Site::kFrameItself) continue;
    out_.begin('L');
    for (const uint64_t number :
         {uint64_t{site.frame}, uint64_t{site.line}, site.count, site.nanoseconds, uint64_t{site.status}}) {
      out_.number(number);
    }
    out_.word(site.name ? site.name : "");
    out_.end();
  }
  site_count_ = 0;
  std::memset(slots_, 0, sizeof slots_);
}

SIMI_RARE void Recorder::flush(bool is_last) {
  drain();
  const Result<> written = recorder() ? out_.flush(is_last) : Result<>();
  last_flush_ = now_;
  if (written) return;
  // Commands that are under way still call this object, so it stays. The shells that follow do not warn
  // again.
  detail::recorder = nullptr;
  if (!is_hidden_) (void)shell_->variables.unset(SymbolRef(shell_->variables.names(), kVariable));
  const sys::WriteGuard guard;
  const std::string warning = visible(join(
      {"simi: warning: nothing more is recorded: ", out_.path(), ": ", written.error().message(), "\n"}));
  if (!sys::write_all(2, warning)) guard.discard_signal();
}

SIMI_RARE void Recorder::begin_event(char kind) {
  stop_clock();
  out_.begin(kind);
  out_.number(now_ / 1000);
}

// It is the last record of those that are written out, so that it shows where a shell has stopped.
SIMI_RARE void Recorder::event_at_place(char kind, const char* word, size_t size) {
  const uint32_t frame = define_frames();
  drain();
  begin_event(kind);
  out_.number(frame);
  out_.number(line());
  if (word) out_.word({word, size});
  out_.end();
  flush();
}

SIMI_RARE void Recorder::note_place() { event_at_place('A'); }

SIMI_RARE void Recorder::note_exec(std::string_view program) {
  event_at_place('X', program.data(), program.size());
}

SIMI_RARE void Recorder::note_wait(const char* reason) {
  if (is_waiting_) return;
  event_at_place('W', reason, std::strlen(reason));
  is_waiting_ = true;
}

void Recorder::before_transfer(int fd, bool is_write) {
  if (!sys::is_ready_soon(fd, is_write)) note_wait(is_write ? "write" : "read");
}

SIMI_RARE void Recorder::note_child(pid_t pid, std::string_view program) {
  if (pid == 0) return begin_process("fork");
  const uint32_t frame = define_frames();
  // The program has had the processor first, perhaps to its end. It began when the shell last looked.
  out_.begin('S');
  for (const uint64_t number :
       {static_cast<uint64_t>(now_ / 1000), static_cast<uint64_t>(pid), uint64_t{frame}, uint64_t{line()}}) {
    out_.number(number);
  }
  out_.word(program);
  out_.end();
}

SIMI_RARE void Recorder::note_end_of_child(pid_t pid, int wait_status) {
  if (!WIFEXITED(wait_status) && !WIFSIGNALED(wait_status)) return;
  const int64_t before = std::exchange(children_time_, processor_time(true));
  out_.begin('R');
  out_.number(sys::steady_nanoseconds() / 1000);
  out_.number(pid);
  out_.number(WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : kStatusSignal + WTERMSIG(wait_status));
  out_.number(std::max<int64_t>(children_time_ - before, 0));
  out_.end();
}

SIMI_RARE void Recorder::note_end(int status) {
  using enum Failure::Cause;
  const Failure& failure = shell_->failure;
  drain();
  begin_event('E');
  out_.number(status);
  out_.number(processor_time(false));
  out_.number(failure.frame_id);
  out_.number(failure.line);
  out_.word(failure.cause == kNone ? "end" : failure.cause == kErrexit ? "errexit" : "error");
  out_.end();
  flush(!shell_->in_subshell);
}

}  // namespace simi
