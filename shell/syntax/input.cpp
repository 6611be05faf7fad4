#include "shell/syntax/input.h"

#include <algorithm>
#include <cstring>

#include "shell/base/rare.h"
#include "shell/base/text.h"

namespace simi {
namespace {

constexpr size_t kLongestCommand = size_t{1} << 31;

}  // namespace

Input::Input(Source& source, uint32_t first_line, uint32_t first_offset)
    : source_(source),
      last_anchor_{0, first_offset, first_line - 1},
      base_offset_(first_offset),
      next_offset_(first_offset) {
  text_.reserve(0);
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

SIMI_RARE const Anchor& Input::anchor_of(size_t position) const {
  if (position >= last_anchor_.position) return last_anchor_;
  const std::span<const Anchor> anchors = earlier_anchors_.items();
  const auto is_before = [&](const Anchor& anchor) { return anchor.position <= position; };
  return *(std::partition_point(anchors.begin(), anchors.end(), is_before) - 1);
}

SIMI_RARE uint32_t Input::offset_in_excerpt(size_t position) const {
  const Anchor& anchor = anchor_of(position);
  return anchor.offset + (position - anchor.position);
}

SIMI_RARE Span Input::span_in_excerpt(size_t position) const {
  return {offset_in_excerpt(position), offset_in_excerpt(position_)};
}

char Input::fetch_line() {
  while (position_ == text_.size() && !ended_) {
    const Result<std::string_view> line = source_.next_line(position_ > 0);
    if (!line) {
      fail({"cannot read: ", line.error().message()});
      error_->read_error = line.error().code();
    } else if ((*line).empty()) {
      ended_ = true;
    } else if (text_.size() + (*line).size() > kLongestCommand) {
      fail({"a command is longer than the limit of 2 GiB"});
    } else {
      add_anchor({position_, next_offset_, last_anchor_.line + 1});
      next_offset_ += (*line).size();
      if ((*line).size() > 1 && (*line).end()[-2] == '\r' && (*line).back() == '\n')
        (last_anchor_.line == 1 ? starts_with_crlf_ : has_crlf_) = true;
      text_.append(*line);
      if (source_.may_hold_nul && contains(*line, '\0')) {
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
  warning_.line = 0;
  ended_ = false;                        // A terminal gives more lines after an end of file.
  if (position_ < text_.size()) return;  // The value of an alias holds further lines.
  aliases_.clear();
  has_crlf_ = false;
  earlier_anchors_.truncate(0);
  base_offset_ = next_offset_;
  last_anchor_.position = 0;
  position_ = 0;
  text_.clear();
  terminate();
}

void Input::forget_beyond(size_t size) {
  if (position_ <= size || position_ < text_.size() || !aliases_.empty()) return;
  earlier_anchors_.truncate(0);
  last_anchor_.position = 0;
  base_offset_ += position_ - size;
  position_ = size;
  text_.set_size(size);
  terminate();
}

void Input::fail(Pieces message, uint32_t line) {
  if (!error_) {
    error_ = SyntaxError{join(message), line, offset(), 0};
    // Where the source's first line has one too, whoever reads the source has said so already.
    if (has_crlf_ && !starts_with_crlf_)
      error_->message += "; some lines here end in carriage returns (CRLF)";
  }
  position_ = text_.size();
  ended_ = true;
}

void Input::warn(Pieces message, uint32_t line) {
  if (!error_ && warning_.line == 0) warning_ = {join(message), line};
}

void Input::fail(Pieces message) { fail(message, line()); }

void Input::fail_unclosed(std::string_view closer, std::string_view opener, uint32_t opening_line) {
  fail({"syntax error: unexpected end of file (expecting ", closer, " to close the ", opener, " on line ",
        Decimal(opening_line), ")"});
}

}  // namespace simi
