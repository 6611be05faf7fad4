// Redirections (XCU 2.7). They are undone when the object ends, unless they are permanent. In a light
// subshell they are only noted, until it has a process.
#pragma once

#include <memory>
#include <string_view>

#include "shell/base/result.h"
#include "shell/exec/deferred_redirections.h"
#include "shell/exec/outcome.h"
#include "shell/syntax/tree.h"
#include "shell/sys/fd.h"
#include "shell/sys/private_fd.h"

namespace simi {

class Shell;

inline constexpr int kStatusRedirectionFailed = 1;

class Redirections : Pinned {
 public:
  explicit Redirections(Shell& shell) : shell_(shell) {}
  ~Redirections() {
    if (saved_ || has_deferred_) restore();
  }

  // A redirection that fails is reported and gives a status; an expansion that fails also gives a jump.
  Outcome apply(const Redirection* first);
  // Notes a step for the light subshell in hand.
  Step& defer(int fd, Step::Kind kind);
  // In the process that the step's subshell has just been given.
  Result<> carry_out(Step& step);
  void make_permanent();
  // Defers what it can, also outside a light subshell. Shell::take_process carries that out.
  void keep_in_memory() { keeps_in_memory_ = true; }
  // Swaps what the descriptors are with what they were, so that a trap can run in the middle of the command.
  void exchange();

  // Where what was `fd` before these redirections can be reached; -1 if it was closed.
  [[nodiscard]] int original(int fd) const;

 private:
  struct Saved {
    int fd;
    sys::PrivateFd copy;  // None if `fd` was closed.
    std::unique_ptr<Saved> earlier;
  };

  bool try_to_defer(const Redirection& redirection, CString target);
  Result<> apply_one(const Redirection& redirection, CString target);
  Result<> duplicate(int from, int to);
  Result<> prepare(int fd);
  void put_back(const Saved& saved, Result<> is_ready);
  void restore();

  Shell& shell_;
  std::unique_ptr<Saved> saved_;
  bool is_permanent_ = false;
  bool has_deferred_ = false;
  bool keeps_in_memory_ = false;
};

// Opens a file as a redirection of that kind does.
Result<sys::Fd> open_redirected(Shell& shell, RedirectionKind kind, CString path, int more_flags = 0);

}  // namespace simi
