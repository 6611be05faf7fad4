// What the flight recorder saw in a further boot of NEW: the timeline, the lines that ran, and where it hung.
#pragma once

#include <string>

#include "difftest/boot/guest_report.h"
#include "difftest/report/coverage.h"
#include "difftest/sandbox/image.h"
#include "recorder/page.h"

namespace simi::difftest {

class Recording {
 public:
  // Adds the scripts of the boot's last root to the unpacked image, where that has no such file.
  Recording(const GuestReport& guest, const Image& image);

  // simi-trace's page.
  [[nodiscard]] std::string page() const;
  // Of every script in the image and on its disk.
  [[nodiscard]] Coverage coverage() const;
  // Such as "at /etc/rc:7 in start, called from /init:3". Empty if every shell has ended.
  [[nodiscard]] std::string unfinished_places() const;

 private:
  const GuestReport& guest_;
  const Image& image_;
  recorder::Profile profile_;
  recorder::Page page_;
};

}  // namespace simi::difftest
