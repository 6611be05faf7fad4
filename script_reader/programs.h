// What the bytes of a program say about it: its processor, whether it is a busybox or a simi, and its
// applets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simi::reader {

struct Processor {
  bool is_64_bit = false;
  bool is_big_endian = false;
  unsigned machine = 0;  // EM_NONE for what is no ELF file.

  bool operator==(const Processor&) const = default;
  [[nodiscard]] std::string name() const;
};

inline constexpr std::size_t kElfPrefix = 20;  // Up to and including e_machine.

[[nodiscard]] Processor processor_of(std::string_view program);

struct ElfLayout {
  bool is_static = true;  // It needs no loader and no library, whether it is position-independent or not.
  bool is_whole = true;   // All that its headers name lies in the file.
};

// Nothing for what is no ELF program.
[[nodiscard]] std::optional<ElfLayout> layout_of(std::string_view program);

[[nodiscard]] bool is_busybox(std::string_view program);
[[nodiscard]] bool is_simi(std::string_view program);

// "ash", "bash", "dash" or "simi"; empty for any other program.
[[nodiscard]] std::string_view shell_in(std::string_view program);

// The sorted table of a busybox's applets, if it has the shell of that name. The names are views of
// `program`.
[[nodiscard]] std::vector<std::string_view> applets_of(std::string_view program,
                                                       std::string_view shell = "sh");

// Whether a busybox was built as a "standalone shell", which runs applets that have no link. Its help says
// so; one that was built without that text gives nothing.
[[nodiscard]] std::optional<bool> runs_applets_without_links(std::string_view program);

}  // namespace simi::reader
