#include "shell/syntax/input.h"

#include <algorithm>
#include <cstring>

#include "shell/base/text.h"

namespace simi {
namespace {

constexpr size_t kLongestCommand = size_t{1} << 31;
constexpr size_t kDeepestAlias = 4096;

}  // namespace

Input::Input(Source& source, uint32_t first_line, uint32_t first_offset)
    : source_(source), last_anchor_{0, first_offset, first_line - 1}, next_offset_(first_offset) {
  terminate();
}

void Input::load(const Excerpt& excerpt, const Input& outer) {
  outer_ = &outer;
  for (const Anchor& anchor : excerpt.anchors) add_anchor(anchor);
  text_.append(excerpt.text);
  terminate();
}

[[gnu::always_inline]] inline void Input::add_anchor(const Anchor& anchor) {
  if (anchor.position > last_anchor_.position) earlier_anchors_.push(last_anchor_);
  last_anchor_ = anchor;
}

[[gnu::noinline]] const Anchor& Input::earlier_anchor_of(size_t position) const {
  const std::span<const Anchor> anchors = earlier_anchors_.items();
  const auto is_before = [&](const Anchor& anchor) { return anchor.position <= position; };
  return *(std::partition_point(anchors.begin(), anchors.end(), is_before) - 1);
}

char Input::fetch_line() {
  while (position_ == text_.size() && !ended_) {
    const Result<std::string_view> line = source_.next_line(position_ > 0);
    if (!line) {
      fail({"cannot read: ", line.error().message()});
      error_->read_error = line.error().code;
    } else if ((*line).empty()) {
      ended_ = true;
    } else if (text_.size() + (*line).size() > kLongestCommand) {
      fail({"a command is longer than the limit of 2 GiB"});
    } else {
      add_anchor({position_, offset(), last_anchor_.line + 1});
      next_offset_ += (*line).size();
      if (last_anchor_.line == 1) starts_with_crlf_ = (*line).ends_with("\r\n");
      text_.append(*line);
      if (contains(*line, '\0')) {
        char* const start = text_.data() + position_;
        text_.set_size(std::remove(start, start + (*line).size(), '\0') - text_.data());
      }
      terminate();
    }
  }
  return *here();
}

[[gnu::noinline]] char Input::skip_continuations() {
  while (peek() == '\\' && here()[1] == '\n') position_ += 2;
  return *here();
}

std::string_view Input::rest_of_line() {
  peek();
  const std::string_view rest = text_.view(position_);
  const size_t newline = rest.find('\n');
  return newline == std::string_view::npos ? rest : slice(rest, 0, newline + 1);
}

void Input::start_command() {
  if (error_) {
    error_.reset();
    aliases_.clear();
    position_ = text_.size();
  }
  ended_ = false;                        // A terminal gives more lines after an end of file.
  if (position_ < text_.size()) return;  // The value of an alias holds further lines.
  aliases_.clear();
  earlier_anchors_.truncate(0);
  last_anchor_ = {0, next_offset_, last_anchor_.line};
  position_ = 0;
  text_.clear();
  terminate();
}

bool Input::substitute_alias(std::string_view name, size_t begin, std::string_view value) {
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
  for (ActiveAlias& alias : aliases_) alias.end = std::max(alias.end, position_) - position_ + end;
  aliases_.push_back({std::string(name), end, !value.empty() && is_blank(value.back())});
  const auto move = [&](Anchor& anchor) {
    const size_t position = std::max(anchor.position, position_) - position_ + end;
    anchor.offset += position - anchor.position;
    anchor.position = position;
  };
  if (last_anchor_.position > begin) move(last_anchor_);
  // Backwards, as only the last few can lie beyond the name.
  const std::span<Anchor> anchors = earlier_anchors_.items();
  for (size_t i = anchors.size(); i > 0 && anchors[i - 1].position > begin; --i) move(anchors[i - 1]);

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

void Input::fail(Pieces message, uint32_t line) {
  if (!error_) {
    error_ = SyntaxError{join(message), line, offset(), 0};
    // Where the source's first line has one too, whoever reads the source has said so already.
    if (!starts_with_crlf_ && text_.view().find("\r\n") != std::string_view::npos) {
      error_->message += "; some lines here end in carriage returns (CRLF)";
    }
  }
  position_ = text_.size();
  ended_ = true;
}

void Input::fail(Pieces message) { fail(message, line()); }

void Input::fail_unclosed(std::string_view closer, std::string_view opener, uint32_t opening_line) {
  fail({"syntax error: unexpected end of file (expecting ", closer, " to close the ", opener, " on line ",
        Decimal(opening_line), ")"});
}

}  // namespace simi
