// Redirections (XCU 2.7). They are undone when the object ends, unless they are permanent.
#pragma once

#include <string_view>

#include "shell/base/result.h"
#include "shell/exec/outcome.h"
#include "shell/syntax/tree.h"
#include "shell/sys/fd.h"
#include "shell/sys/private_fd.h"

namespace simi {

class Shell;

inline constexpr int kStatusRedirectionFailed = 1;

class Redirections : Pinned {
 public:
  Redirections() = default;
  ~Redirections() {
    if (saved_) restore();
  }

  // A redirection that fails is reported and gives a status; an expansion that fails also gives a jump.
  Outcome apply(Shell& shell, const Redirection* first);
  Result<> duplicate(int from, int to);
  void make_permanent();

  // Where what was `fd` before these redirections can be reached; -1 if it was closed.
  [[nodiscard]] int original(int fd) const;

 private:
  struct Saved {
    Saved* earlier;
    int fd;
    sys::PrivateFd copy;  // None if `fd` was closed.
  };

  Result<> apply_one(Shell& shell, const Redirection& redirection, std::string_view target);
  Result<> prepare(int fd);
  void restore();

  Saved* saved_ = nullptr;
  bool is_permanent_ = false;
};

// Opens a file as a redirection of that kind does.
Result<sys::Fd> open_redirected(const Shell& shell, RedirectionKind kind, std::string_view path);

}  // namespace simi
