// Where a run finds what the lab has added to its root.
#pragma once

#include <string_view>

namespace simi::difftest {

inline constexpr std::string_view kMountPoint = "/.simi";  // Of the stage.

// A writable folder outside the tree that is compared, and the files in it.
inline constexpr std::string_view kNotes = "/.simi/notes";
inline constexpr std::string_view kStartsNote =
    "starts";  // The arguments of each start of the shell under test.
inline constexpr std::string_view kLinesNote = "lines";  // What simi's flight recorder writes.

// In an image: its own shell and busybox, without the applets that are recorded, and the recorders by name.
inline constexpr std::string_view kImageShell = "/.simi/image/sh";
inline constexpr std::string_view kImageBusybox = "/.simi/image/busybox";
inline constexpr std::string_view kImageRecorders = "/.simi/image/recorders";

// An image's /dev holds only links to here, so that its scripts can move and remove it.
inline constexpr std::string_view kDevices = "/.simi/dev";

}  // namespace simi::difftest
