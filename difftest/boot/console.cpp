#include "difftest/boot/console.h"

#include <re2/re2.h>

#include <array>
#include <utility>

#include "difftest/boot/guest/mailbox.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

// Where a line of the kernel's begins, or else the end. It may begin inside a program's.
std::size_t kernels_part(std::string_view line) {
  static const RE2 kStamp(R"((\[ *\d+\.\d{6}\](?:\[ *[TC]\d+\])? ))", RE2::Latin1);
  re2::StringPiece stamp;
  return RE2::PartialMatch({line.data(), line.size()}, kStamp, &stamp) ? stamp.data() - line.data()
                                                                       : line.size();
}

// As a terminal would show it, roughly.
std::string visible(std::string_view line) {
  static const Pattern kControls(
      R"(\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])|\r)");
  std::string text(line);
  kControls.replace_in(text);
  return text;
}

}  // namespace

std::string_view name_of(BootEnd end) {
  constexpr std::array<std::string_view, 9> kNames = {"the line of --until",
                                                      "a login prompt",
                                                      "a shell prompt",
                                                      "a rescue prompt",
                                                      "power-off",
                                                      "a reboot",
                                                      "a panic",
                                                      "the timeout",
                                                      "the limit on console output"};
  return kNames.at(static_cast<std::size_t>(end));
}

bool Dialogue::arrives_at(BootEnd end) const {
  if (until) return end == BootEnd::kLine;
  return end == BootEnd::kLoginPrompt || end == BootEnd::kShellPrompt || end == BootEnd::kPowerOff;
}

void Console::add(std::string_view bytes, bool has_marks) {
  for (const char byte : bytes) {
    if (byte == '\n') {
      take_raw_line();
    } else if (byte == guest::kSideBySide && has_marks) {
      is_marked_ = true;
    } else {
      raw_line_ += byte;
    }
  }
}

void Console::begin() {
  raw_line_.clear();
  broken_.clear();
  has_begun_ = true;
}

void Console::take_raw_line() {
  const std::string raw = std::exchange(raw_line_, {});
  const std::size_t kernels = kernels_part(raw);
  broken_ += raw.substr(0, kernels);
  if (kernels < raw.size()) return take_kernel_line(trim(std::string_view(raw).substr(kernels)));
  std::string line = std::exchange(broken_, {});
  line.erase(line.find_last_not_of('\r') + 1);
  if (line.starts_with(guest::kComplaint)) complaint_ = line.substr(std::size(guest::kComplaint) - 1);
  const bool is_marked = std::exchange(is_marked_, false);
  if (!has_begun_ || end_ == BootEnd::kLine) return;
  text_ += line + '\n';
  if (is_marked) side_by_side_ += line + '\n';
  if (!end_ && is_awaited(line)) end_ = BootEnd::kLine;
}

void Console::take_kernel_line(std::string_view line) {
  const std::string_view message = line.substr(std::min(line.find("] ") + 2, line.size()));
  if (has_begun_ && !end_ && is_awaited(message)) end_ = BootEnd::kLine;
  if (message.starts_with("Kernel panic - not syncing")) panic_ = message;
  has_powered_off_ |= message == "reboot: Power down" || message == "reboot: System halted";
}

bool Console::is_awaited(std::string_view line) const {
  return dialogue_.until && answered_ == dialogue_.answers.size() && dialogue_.until->found_in(visible(line));
}

std::optional<BootEnd> Console::prompt_in(const std::string& line) const {
  static const Pattern kLogin(
      R"(\A(?:\S+ )?[Ll]ogin: ?\z|Please press Enter to activate this console\. ?\z)");
  static const Pattern kShell(R"([#$] \z)");
  // Of initramfs-tools and of sulogin. Others say so in the lines above their prompt.
  static const Pattern kRescue(R"(\(initramfs\) \z|Control-D to continue\): \z)");
  static const Pattern kRescueWords(
      R"((?i)(?:emergency|rescue|recovery|debug) (?:mode|shell)|dropping to a)");
  constexpr std::size_t kJustAbove = 1000;
  if (is_awaited(line)) return BootEnd::kLine;
  const bool is_shell = kShell.found_in(line);
  if (kRescue.found_in(line) ||
      (is_shell && kRescueWords.found_in(text_.substr(text_.size() - std::min(text_.size(), kJustAbove)))))
    return BootEnd::kRescuePrompt;
  if (dialogue_.until) return std::nullopt;
  if (kLogin.found_in(line) && !line.starts_with("Starting")) return BootEnd::kLoginPrompt;
  return is_shell ? std::optional(BootEnd::kShellPrompt) : std::nullopt;
}

std::string Console::at_rest() {
  const std::string line = broken_ + raw_line_;
  if (!has_begun_ || end_ || kernels_part(line) < line.size()) return {};
  const std::string all = text_ + line;
  if (typed_ == 0 && all.size() <= answered_at_) return {};
  if (answered_ < dialogue_.answers.size()) {
    const Answer& answer = dialogue_.answers[answered_];
    if (typed_ == 0 && !answer.prompt.found_in(visible(all.substr(answered_at_)))) return {};
    answered_at_ = all.size();
    std::string key = answer.keys.substr(typed_++, 1);
    if (typed_ >= answer.keys.size()) ++answered_, typed_ = 0;
    return key;
  }
  if (line.empty() || !(end_ = prompt_in(visible(line)))) return {};
  // It is kept for the end, since a service in the background may write behind it.
  const bool is_shells = end_ == BootEnd::kShellPrompt || end_ == BootEnd::kRescuePrompt ||
                         Pattern(R"(\A\S*(?: \S*)?[#$] \z|\A\(initramfs\) \z)").found_in(visible(line));
  last_line_ = is_shells ? "(the shell's prompt)" : line;
  raw_line_.clear();
  broken_.clear();
  return {};
}

std::string Console::text() const {
  static const Pattern kGreeting(
      R"(\n?\nBusyBox v.* built-in shell \(ash\)\n(?:Enter 'help' .*\n\n)?|^.*job control turned off\n|\x1b\[6n)");
  std::string text = text_ + (end_ == BootEnd::kLine || !has_begun_ ? "" : broken_ + raw_line_) + last_line_;
  kGreeting.replace_in(text);
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

}  // namespace simi::difftest
