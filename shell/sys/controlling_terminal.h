// The controlling terminal, as job control needs it.
#pragma once

#include <sys/types.h>
#include <termios.h>

#include "shell/sys/private_fd.h"

namespace simi::sys {

class ControllingTerminal {
 public:
  // Waits to be in the foreground, then leads a process group that owns the terminal.
  // Returns false if there is no controlling terminal.
  bool acquire();
  // Gives the terminal back to the group that had it.
  void release();
  [[nodiscard]] bool is_held() const { return fd_.get() >= 0; }

  // These do nothing unless the terminal is held.
  void give_to(pid_t group) const;
  void take_back() const;
  void get_modes(termios& modes) const;
  void set_modes(const termios& modes) const;

 private:
  PrivateFd fd_;
  pid_t original_group_ = 0;
};

}  // namespace simi::sys
