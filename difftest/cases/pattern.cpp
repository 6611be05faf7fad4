#include "difftest/cases/pattern.h"

#include <re2/re2.h>

#include <stdexcept>

namespace simi::difftest {

Pattern::Pattern(const std::string& expression, std::string replacement)
    : replacement_(std::move(replacement)) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  compiled_ = std::make_shared<RE2>("(?m)" + expression, options);
  std::string error = compiled_->error();
  if (!compiled_->ok() || !compiled_->CheckRewriteString(replacement_, &error)) {
    throw std::runtime_error("bad regular expression '" + expression + "': " + error);
  }
}

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

void Pattern::replace_in(std::string& text) const { RE2::GlobalReplace(&text, *compiled_, replacement_); }

std::string Pattern::exactly(std::string_view text) {
  // RE2::QuoteMeta would also escape every slash and dash of a case's name.
  std::string expression(text);
  Pattern(R"([\\.+*?()|\[\]{}^$])", R"(\\\0)").replace_in(expression);
  return '^' + expression + '$';
}

}  // namespace simi::difftest
