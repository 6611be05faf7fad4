#include "difftest/cases/first_line.h"

#include <algorithm>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {

std::optional<Interpreter> interpreter_of(std::string_view script) {
  constexpr std::size_t kLongestLine = 255;
  constexpr std::string_view kBlanks = " \t";
  if (!script.starts_with("#!")) return std::nullopt;
  std::string_view line = script.substr(0, std::min(script.find('\n'), kLongestLine)).substr(2);
  line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
  if (line.empty()) return std::nullopt;
  line.remove_prefix(line.find_first_not_of(kBlanks));
  const std::size_t end = std::min(line.find_first_of(kBlanks), line.size());
  return Interpreter{std::string(line.substr(0, end)),
                     std::string(line.substr(std::min(line.find_first_not_of(kBlanks, end), line.size())))};
}

std::string shell_argument_of(std::string_view script) {
  static const Pattern kShell(R"((\A|/)(sh|ash|dash|bash|m?ksh|simi)\z)");
  const std::vector<std::string_view> lines = split_lines(script.substr(0, script.find('\n')));
  const std::optional<Interpreter> interpreter = interpreter_of(lines.empty() ? "" : lines[0]);
  return interpreter && kShell.found_in(interpreter->program) ? interpreter->argument : "";
}

bool names_a_shell(std::string_view script) {
  static const Pattern kShellLine(
      R"(\A(\xEF\xBB\xBF)?#!([^\n]*[/ \t])?(sh|ash|dash|bash|m?ksh|simi|openrc-run|runscript)(\s|\z))");
  return kShellLine.found_in(script);
}

bool is_for_a_larger_shell(std::string_view script) {
  static const Pattern kFirstLine(R"(\A(\xEF\xBB\xBF)?#!([^\n]*[/ \t])?(r?bash|m?ksh|ksh93|zsh)(\s|\z))");
  static const Pattern kRemark(
      R"(\A(\xEF\xBB\xBF)?([ \t]*(#[^\n]*)?\r?\n)*# *shellcheck [^\n]*shell=(bash|ksh)\b)");
  return kFirstLine.found_in(script) || (!names_a_shell(script) && kRemark.found_in(script));
}

std::string_view binary_kind(std::string_view head) {
  // cpio; gzip, bzip2, xz, lzma, zstd, lz4 and lzop; squashfs; tar.
  static const Pattern kImage(
      R"(\A(?:07070[127][0-9A-Fa-f]{70}|\x1F\x8B|BZh[1-9]1AY|\xFD7zXZ|\x5D\x00\x00|\x28\xB5\x2F\xFD|)"
      R"(\x02\x21\x4C\x18|\x89LZO|hsqs[\x00-\xFF]{3}\x00|[\x00-\xFF]{256}\x00ustar))");
  if (kImage.found_in(head))
    return "an image or a compressed file; to run an image's scripts, name it with --root";
  if (head.starts_with("\177ELF")) return "a program";
  if (head.substr(0, head.find('\n')).find('\0') == std::string_view::npos) return {};
  return "a binary file, or text in UTF-16: its first line holds a NUL byte";
}

}  // namespace simi::difftest
