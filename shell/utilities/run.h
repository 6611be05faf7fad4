// One run of a utility in the shell.
//
// A utility looks at its inputs without taking from them, and gathers its output in memory. So until it
// returns it can still hand everything to the real program, which it does by returning any error. It does
// that wherever GNU, busybox and POSIX might not agree.
#pragma once

#include <cerrno>
#include <cstddef>
#include <string_view>
#include <vector>

#include "shell/exec/utility_gateway.h"

namespace simi::utilities {

inline constexpr Error kForProgram{ENOTSUP};

// Beyond these the real program is about as fast. They also bound the memory that a run takes.
inline constexpr size_t kLargestInput = size_t{128} << 10;
inline constexpr size_t kLargestQuickInput = size_t{512} << 10;  // For work that the program does no faster.
inline constexpr size_t kLargestOutput = size_t{1} << 20;

class Run : Pinned {
 public:
  Run(UtilityGateway& gateway, Arguments arguments) : gateway(gateway), arguments(arguments) {}

  UtilityGateway& gateway;
  Arguments arguments;
  bool has_plain_locale = false;  // Characters sort by their codes, and have the cases of ASCII.
  bool has_output = true;         // The program would look at its standard output.
  size_t largest_input = kLargestInput;
  Buffer output;

  // The files that operands name, where none means standard input.
  static Arguments inputs(Arguments operands);
  // All of a file, or of standard input for "-". It is valid until the next read.
  Result<std::string_view> read(CString operand, bool is_final = false);
  // The same, for work that is the same in every locale only on ASCII without NUL.
  Result<std::string_view> read_text(CString operand);
  // For a utility that ends before its input does. Programs differ in how much of a file they then leave.
  [[nodiscard]] Result<> stop_early() const;
  void write_line(std::string_view text);

  // For after an effect: the program gets the options, and the operands from `next` on.
  Error leave_to_program(Arguments operands, const CString& next);

  // Writes the output and takes the input.
  Result<int> finish(int status);

 private:
  struct File {
    dev_t device;
    ino_t inode;
  };

  Buffer input_;
  size_t size_read_ = 0;
  std::vector<File> files_;
  std::optional<size_t> size_of_standard_input_;
  bool leaves_shared_input_ = false;  // If it stops early.
};

inline bool is_ascii_text(std::string_view text) {
  unsigned bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80 && text.find('\0') == std::string_view::npos;
}

using UtilityFunction = Result<int>(Run& run);
// Each is in the file of its name.
UtilityFunction basename, cat, chmod, cmp, cut, dirname, expr, grep, head, hostname, ln, mkdir, mv, readlink,
    rm, rmdir, sed, touch, tr, uname, wc;

}  // namespace simi::utilities
