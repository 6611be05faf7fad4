#include "difftest/survey/check.h"

#include <algorithm>

#include "difftest/cases/line_ends.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "shell/syntax/source.h"

namespace simi::difftest {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// Turns offsets, which must not decrease, into findings.
class Locator {
 public:
  Locator(const std::string& script, std::string_view text)
      : text_(text), offset_(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), place_{script} {}

  Finding at(std::size_t offset, std::string_view kind, std::string_view name) {
    for (; offset_ < std::min(offset, text_.size()); ++offset_) {
      place_.line += text_[offset_] == '\n';
      place_.column = text_[offset_] == '\n' ? 1 : place_.column + !continues_character(text_[offset_]);
    }
    return {place_.script, place_.line,     place_.column,
            kind,          printable(name), kind == kUnchecked ? "" : excerpt()};
  }

 private:
  [[nodiscard]] std::string excerpt() const {
    std::size_t size = 60;
    while (size > 0 && offset_ + size < text_.size() && continues_character(text_[offset_ + size])) --size;
    const std::string_view rest = text_.substr(offset_, size);
    return printable(trim(rest.substr(0, rest.find_first_of("\r\n"))));
  }

  std::string_view text_;
  std::size_t offset_;
  Finding place_;
};

std::vector<Finding> locate(const std::string& script, std::string_view text, const Usage& usage,
                            const CheckOptions& options) {
  std::vector<Finding> findings;
  Locator locator(script, text);
  for (const Use& use : usage.uses) {
    const bool is_foreign = use.category == Category::kForeign;
    if ((is_foreign || options.posix) && !options.allowed.contains(use.name))
      findings.push_back(locator.at(use.offset, is_foreign ? "not in ash" : "not in POSIX", use.name));
  }
  if (usage.stop)
    findings.push_back(Locator(script, text).at(usage.stop->offset, kUnchecked, usage.stop->message));
  return findings;
}

}  // namespace

std::vector<Finding> findings_in(const std::string& script, std::string_view text, const Usage& usage,
                                 const CheckOptions& options) {
  const std::size_t first_crlf = text.find(kCrlf);
  if (first_crlf == std::string_view::npos) return locate(script, text, usage, options);
  // No shell can run it as it is, but a checkout may have added the CRs.
  static const Pattern kLineEnd(std::string(kCrlf), "\n");
  std::string clean(text);
  kLineEnd.replace_in(clean);
  Usage clean_usage = usage_of(clean);
  std::vector<Use>& uses = clean_usage.uses;
  uses.insert(std::ranges::lower_bound(uses, first_crlf, {}, &Use::offset),
              {Category::kForeign, "CRLF", first_crlf});
  return locate(script, clean, clean_usage, options);
}

}  // namespace simi::difftest
