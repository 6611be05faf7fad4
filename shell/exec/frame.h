// The chain of scripts, dot files and functions that are running, and where a shell has failed.
#pragma once

#include <cstdint>
#include <string_view>

#include "shell/base/scoped.h"

namespace simi {

class Shell;

// One link of the chain, for as long as the object lives.
class Frame : Pinned {
 public:
  // `link` is the shell's pointer to its innermost frame.
  Frame(Frame*& link, uint32_t called_from, std::string_view function, std::string_view script)
      : caller(link), line(called_from), name(function), file(script), link_(link) {
    link = this;
  }
  ~Frame() { link_ = caller; }

  Frame* const caller;
  const uint32_t line;          // In the caller's file.
  const std::string_view name;  // Empty for a script or a dot file.
  const std::string_view file;  // Where its commands stand; empty for `-c` and standard input.
  // The recorder's numbers for this frame and its caller; 0 until it needs them.
  uint32_t id = 0;
  uint32_t caller_id = 0;

 private:
  Frame*& link_;
};

// What has made a shell fail. By the time that it ends, the frames are gone.
struct Failure {
  enum class Cause : uint8_t { kNone, kError, kFailedExec, kErrexit };

  Cause cause = Cause::kNone;
  uint32_t frame_id = 0;
  uint32_t line = 0;
};

// An error is noted where it arises, and not again by each command that it ends. In process 1 this also
// prepares the shell's last words.
void note_failure(Shell& shell, Failure::Cause cause, int status);

}  // namespace simi
