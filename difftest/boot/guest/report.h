// The helper's two messages, in the observer's frames: a capture before /init starts, and a report.
// The content of each is a list of entries, and an entry is a list that begins with its kind. In text, bytes
// that JSON cannot hold are written %XX.
#pragma once

#include "difftest/boot/guest/system.h"

namespace simi::difftest::guest {

void begin_frame(Text kind);
// Adds an entry "full" if another found no room, and hands the frame to the lab.
void send_frame();

void begin_entry(Text kind);
void add_field(Text text);
void add_field(uint64_t number);
void end_entry();

void add_entry(Text kind, auto... fields) {
  begin_entry(kind);
  (add_field(fields), ...);
  end_entry();
}

}  // namespace simi::difftest::guest
