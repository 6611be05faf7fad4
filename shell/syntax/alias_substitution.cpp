// Alias substitution (XCU 2.3.1): an alias's value is spliced into the input in place of its name.
#include <algorithm>
#include <cstring>

#include "shell/base/text.h"
#include "shell/syntax/input.h"

namespace simi {
namespace {

constexpr size_t kDeepestAlias = 4096;

}  // namespace

[[gnu::noinline]] bool Input::substitute_alias(std::string_view name, size_t begin, std::string_view value) {
  for (const Input* input = this; input; input = input->outer_) {
    for (const ActiveAlias& alias : input->aliases_) {
      if (alias.name == name) return false;
    }
  }
  if (aliases_.size() == kDeepestAlias) {
    fail({"aliases are nested too deeply: the limit is ", Decimal(kDeepestAlias)});
    return true;
  }
  const size_t end = begin + value.size();
  const size_t rest = text_.size() - position_;
  const auto move = [&](size_t& later) { later = std::max(later, position_) - position_ + end; };
  for (ActiveAlias& alias : aliases_) move(alias.end);
  aliases_.push_back({std::string(name), end, !value.empty() && is_blank(value.back())});
  if (last_anchor_.position > begin) move(last_anchor_.position);
  const std::span<Anchor> anchors = earlier_anchors_.items();
  for (size_t i = anchors.size(); i > 0 && anchors[i - 1].position > begin; --i)
    move(anchors[i - 1].position);

  text_.reserve(value.size());
  std::memmove(text_.data() + end, here(), rest);
  copy_bytes(text_.data() + begin, value.data(), value.size());
  text_.set_size(end + rest);
  terminate();
  position_ = begin;
  return true;
}

bool Input::leave_ended_aliases() {
  bool blank = false;
  for (; !aliases_.empty() && aliases_.back().end <= position_; aliases_.pop_back()) {
    blank = blank || aliases_.back().ends_with_blank;
  }
  return blank;
}

}  // namespace simi
