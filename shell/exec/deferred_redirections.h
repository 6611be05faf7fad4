// The descriptors of light subshells, as data. The process's own stay as they are, since others can see and
// use them through /proc. A built-in looks here for what a number stands for, and a child carries the steps
// out.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "shell/base/list.h"
#include "shell/exec/channel.h"
#include "shell/sys/private_fd.h"
#include "shell/sys/process.h"

namespace simi {

class Redirections;
class Subshell;

// One redirection, or one end of a pipe.
struct Step : Pinned {
  enum class Kind : uint8_t {
    kClose,
    kCopy,    // Of `source`, as the earlier steps leave it.
    kFile,    // `file`.
    kInput,   // From `channel`.
    kOutput,  // Into `channel`, which the next stage of a pipeline reads once this one has a process or ends.
    kCapture,  // Into `channel`, for a command substitution, which takes any amount.
  };

  uint8_t fd;
  Kind kind;
  int source = -1;
  Channel* channel = nullptr;
  sys::PrivateFd file;                // Also a channel's pipe, once a child needs that.
  std::unique_ptr<Channel> document;  // The text of a here-document, or what is known to be in `file`.
  Redirections* owner;
  const Subshell* subshell;
  std::unique_ptr<Step> earlier;

  Channel& keep(std::string_view text);
  // Turns a channel into a pipe.
  Result<> open();
};

// What a descriptor of the script stands for. Built-ins and utilities both go by this.
class Stream {
 public:
  explicit Stream(int fd) : fd_(fd) {}
  explicit Stream(Step& step) : step_(&step), fd_(step.file.get()) {}

  // The process's descriptor; -1 if it is closed, or is to be a pipe.
  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] bool is_open() const;
  // Null unless it is an input that is all in memory.
  [[nodiscard]] Channel* input_in_memory() const;
  // Whether it is a stored file or /dev/null that a light subshell has opened, so that nobody shares its
  // offset.
  [[nodiscard]] bool is_own_file() const {
    return step_ && step_->kind == Step::Kind::kFile && !step_->channel;
  }
  // Whether no other process can tell that so many bytes are written now: they stay in memory, where a pipe
  // would have taken them without a wait, or they go to /dev/null.
  [[nodiscard]] bool can_absorb(size_t size, bool is_one_write) const;
  // After can_absorb.
  void absorb(std::string_view text) const;

 private:
  Step* step_ = nullptr;
  int fd_;
};

class DeferredRedirections : Pinned {
 public:
  // Only these numbers are redirected as data. Every process can have them, and private copies lie above.
  static constexpr int kLargestFd = 9;

  Step& add(int fd, Step::Kind kind, Redirections& owner, const Subshell* subshell);
  // Forgets the latest steps, as far as they are this owner's.
  void drop(const Redirections& owner);
  [[nodiscard]] bool empty() const { return !latest_; }
  // As if the steps of `ignored` had not been taken.
  [[nodiscard]] Stream find(int fd, const Redirections* ignored = nullptr) const;

  // Makes the pipes of a subshell that is about to have a process.
  Result<> open(const Subshell& subshell);
  // Removes the oldest step if it is this subshell's.
  std::unique_ptr<Step> take_oldest(const Subshell* subshell);
  // Makes all pipes, and says what a program's process must do before it starts.
  Result<> plan_for_program(List<sys::DescriptorChange>& changes);

 private:
  std::unique_ptr<Step> latest_;
};

}  // namespace simi
