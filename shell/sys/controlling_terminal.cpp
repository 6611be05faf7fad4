#include "shell/sys/controlling_terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include "shell/sys/signals.h"

namespace simi::sys {

[[gnu::noinline]] bool ControllingTerminal::acquire() {
  // A boot image may have no /dev/tty.
  const Result<Fd> device = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  for (const int fd : {device ? (*device).get() : -1, 2, 1, 0}) {
    if (::tcgetpgrp(fd) > 0 && fd_.copy_from(fd)) break;
  }
  // An orphaned process group is not stopped by the signal, so the tries are counted.
  for (int tries = 0; is_held() && ::tcgetpgrp(fd_.get()) != ::getpgrp(); ++tries) {
    if (tries == 100 || !send_signal(0, SIGTTIN)) fd_.reset();
  }
  if (!is_held()) return false;
  original_group_ = ::getpgrp();
  ::setpgid(0, 0);
  take_back();
  return true;
}

void ControllingTerminal::release() {
  if (!is_held()) return;
  give_to(original_group_);
  ::setpgid(0, original_group_);
  fd_.reset();
}

void ControllingTerminal::give_to(pid_t group) const {
  if (!is_held()) return;
  const SignalBlock without_sigttou;
  ::tcsetpgrp(fd_.get(), group);
}

void ControllingTerminal::take_back() const { give_to(::getpgrp()); }

void ControllingTerminal::get_modes(termios& modes) const {
  if (is_held()) ::tcgetattr(fd_.get(), &modes);
}

void ControllingTerminal::set_modes(const termios& modes) const {
  if (is_held()) ::tcsetattr(fd_.get(), TCSADRAIN, &modes);
}

}  // namespace simi::sys
