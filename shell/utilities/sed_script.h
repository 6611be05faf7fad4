// A script of `sed`, compiled, and how it is run.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shell/base/buffer.h"
#include "shell/utilities/regex.h"

namespace simi::utilities {

struct SedAddress {
  enum class Kind : uint8_t { kNone, kLine, kLastLine, kPattern };

  Kind kind = Kind::kNone;
  size_t line = 0;
  std::unique_ptr<Regex> pattern;
};

struct SedCommand {
  SedAddress first;
  SedAddress last;
  bool is_negated = false;
  char letter = '\0';
  // For a, c and i the text, for y what each ASCII character becomes, and for a label or a branch the name.
  // For s the replacement, in which kGroupMark and a digit stand for a group.
  std::string text;
  size_t target = 0;  // Where a branch leads, or the end of a `{`.

  // The rest is for s.
  static constexpr char kGroupMark = '\0';
  std::unique_ptr<Regex> pattern;  // Null for the one that was used last.
  size_t highest_group = 0;
  size_t occurrence = 1;
  bool is_global = false;
  bool prints = false;
};

using SedScript = std::vector<std::unique_ptr<SedCommand>>;

// Both fail for whatever is an error, an extension, or treated differently by some program.

// sed_parser.cpp
Result<> parse_sed_script(std::string_view text, RegexDialect dialect, SedScript& script);
// sed_machine.cpp. `input` is ASCII. Returns whether the script quit before the end of it.
Result<bool> run_sed_script(const SedScript& script, std::string_view input, bool is_quiet, Buffer& output);

}  // namespace simi::utilities
