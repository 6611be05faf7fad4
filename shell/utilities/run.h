// One run of a utility in the shell.
//
// A utility only looks, and returns a Decision: its output, the effects to carry out, or an error, which
// leaves the command to the real program. It declines wherever it does not know what that program would do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shell/base/list.h"
#include "shell/exec/utility_gateway.h"

namespace simi::utilities {

inline constexpr const Error& kForProgram = kUnknownForm;

// The reason for what not every busybox has, or does alike.
Error depends_on_build();

// Beyond these the real program is about as fast. They also bound the memory that a run takes.
inline constexpr size_t kLargestInput = size_t{128} << 10;
inline constexpr size_t kLargestQuickInput = size_t{512} << 10;  // For work that the program does no faster.
inline constexpr size_t kLargestOutput = size_t{1} << 20;

// Whose program the shell stands in for. Of a busybox, only what no build option changes is known.
enum class Maker : uint8_t { kUnknown, kGnu, kBusybox };

class Run : Pinned {
 public:
  Run(UtilityGateway& gateway, Arguments arguments, Maker maker)
      : gateway(gateway),
        output(gateway.output),
        arguments(arguments),
        is_busybox(maker == Maker::kBusybox) {}

  UtilityGateway& gateway;
  Buffer& output;
  const Arguments arguments;
  const bool is_busybox;
  size_t largest_input = kLargestInput;

  // The files that operands name, where none means standard input.
  static Arguments inputs(Arguments operands);
  // All of a file, or of standard input for "-". It is valid until the next read.
  Result<std::string_view> read(CString operand);
  // The same, for work that is the same in every locale only on ASCII without NUL.
  Result<std::string_view> read_text(CString operand);
  // For a utility that ends before its input does. Programs differ in how much they then leave.
  [[nodiscard]] Result<> stop_early() const;
  void write_line(std::string_view text);
  // The decision to print `output`.
  [[nodiscard]] Decision print(int status = 0) const;

  // Whether an effect that is planned now would have to succeed, since another comes before it.
  [[nodiscard]] bool has_effects() const { return !effects_.empty(); }
  Result<> plan(const Effect& effect);
  // The decision to carry out what has been planned.
  [[nodiscard]] Decision act() const;

 private:
  Buffer input_;
  size_t size_read_ = 0;
  List<Effect> effects_;
};

inline bool is_ascii_text(std::string_view text) {
  unsigned bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80 && text.find('\0') == std::string_view::npos;
}

using UtilityFunction = Decision(Run& run);
// Each is in the file of its name.
UtilityFunction basename, cat, chmod, cmp, cut, dirname, expr, grep, head, hostname, ln, mkdir, mv, readlink,
    rm, rmdir, sed, touch, tr, uname, wc;

}  // namespace simi::utilities
