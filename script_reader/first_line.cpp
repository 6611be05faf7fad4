#include "script_reader/first_line.h"

#include <algorithm>

#include "script_reader/text.h"

namespace simi::reader {
namespace {

constexpr std::size_t kLongestLine = 255;  // As in Linux.
constexpr std::string_view kShells = "sh ash dash hush posh simi yash";
constexpr std::string_view kLargerShells = "bash rbash ksh ksh93 mksh zsh";

}  // namespace

std::optional<Interpreter> interpreter_of(std::string_view script) {
  static const Regex kLine(R"(#![ \t]*([^ \t]+)[ \t]*(.*?)[ \t]*)");
  const std::string_view line = script.substr(0, std::min(script.find('\n'), kLongestLine));
  Interpreter interpreter;
  if (!RE2::FullMatch(line, kLine, &interpreter.program, &interpreter.argument)) return std::nullopt;
  return interpreter;
}

std::string_view intended_program(std::string_view script) {
  static const Regex kLine(
      R"(^(?:\xEF\xBB\xBF)?#![ \t]*(?:(?:\S*/)?(?:env|busybox|toybox|with-contenv)[ \t]+(?:(?:-\S*|\S+=\S*)[ \t]+)*(?:-S)?)*(\S+))");
  re2::StringPiece program;
  RE2::PartialMatch(script.substr(0, kLongestLine), kLine, &program);
  return {program.data(), program.size()};
}

std::string shell_argument_of(std::string_view script) {
  const std::optional<Interpreter> interpreter =
      interpreter_of(script.substr(0, script.find_first_of("\r\n")));
  const std::string_view name = interpreter ? last_name(interpreter->program) : "";
  return is_listed(kShells, name) || is_listed(kLargerShells, name) ? interpreter->argument : "";
}

Language language_of(std::string_view script) {
  static const Regex kRemark(
      R"(^(?:\xEF\xBB\xBF)?(?:[ \t]*(?:#[^\n]*)?\r?\n)*?# *shellcheck [^\n]*shell=(\w+))");
  std::string name(last_name(intended_program(script)));
  // A library may name a program that only keeps it from being run, and a template names none yet.
  if (name.empty() || is_listed("echo false true", name) || name.find('@') != std::string::npos) {
    if (!RE2::PartialMatch(script.substr(0, kHeadSize), kRemark, &name)) return Language::kUnnamed;
  }
  if (is_listed(kShells, name) || is_listed("busybox openrc-run runscript", name)) return Language::kSh;
  return is_listed(kLargerShells, name) ? Language::kLarger : Language::kOther;
}

std::string_view binary_kind(std::string_view head) {
  // cpio; gzip, bzip2, xz, lzma, zstd, lz4 and lzop; squashfs; tar.
  static const Regex kImage(
      R"(\A(?:07070[127][0-9A-Fa-f]{70}|\x1F\x8B|BZh[1-9]1AY|\xFD7zXZ|\x5D\x00\x00|\x28\xB5\x2F\xFD|)"
      R"(\x02\x21\x4C\x18|\x89LZO|hsqs[\x00-\xFF]{3}\x00|[\x00-\xFF]{256}\x00ustar))");
  if (RE2::PartialMatch(head, kImage))
    return "an image or a compressed file; to run an image's scripts, name it with --root";
  if (head.starts_with("\177ELF")) return "a program";
  if (head.substr(0, head.find('\n')).find('\0') == std::string_view::npos) return {};
  return "a binary file, or text in UTF-16: its first line holds a NUL byte";
}

}  // namespace simi::reader
