#include "observer/protocol/frame.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace simi::observer {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 3> kKindNames = {"capture", "report", "barrier"};
constexpr int kDeepestNesting = 100;  // Printing a value recurses.

std::optional<Message> decode(std::string body) {
  // The parser would take a NUL for the end of the text, and miss what follows it.
  if (body.find('\0') != std::string::npos) return std::nullopt;
  int deepest = 0;
  const auto measure = [&](int depth, json::parse_event_t, const json&) {
    deepest = std::max(deepest, depth);
    return true;
  };
  json value = json::parse(body, measure, false);
  if (deepest > kDeepestNesting || !value.contains("content")) return std::nullopt;
  if (!value["attempt"].is_string() || !value["kind"].is_string()) return std::nullopt;
  const auto* kind = std::ranges::find(kKindNames, value["kind"].get<std::string>());
  if (kind == kKindNames.end()) return std::nullopt;
  return Message{value["attempt"].get<std::string>(), static_cast<Kind>(kind - kKindNames.begin()),
                 value["content"].dump(), std::move(body)};
}

}  // namespace

std::string_view name(Kind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::string_view name(ChannelState state) {
  switch (state) {
    case ChannelState::kOpen:
      return "open";
    case ChannelState::kTimedOut:
      return "timed-out";
    case ChannelState::kClosed:
      return "closed";
    case ChannelState::kTruncated:
      return "truncated";
    case ChannelState::kBadMagic:
      return "bad-magic";
    case ChannelState::kUnknownVersion:
      return "unknown-version";
    case ChannelState::kBadBody:
      return "bad-body";
    case ChannelState::kBodyOverQuota:
      return "body-over-quota";
    case ChannelState::kChannelOverQuota:
      return "channel-over-quota";
    case ChannelState::kMessagesOverQuota:
      return "messages-over-quota";
  }
  return {};
}

std::string frame(std::string_view body) {
  std::string bytes(kMagic);
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(body.size() >> shift);
  return bytes.append(body);
}

std::string frame(std::string_view attempt, Kind kind, const json& content) {
  return frame(json{{"attempt", attempt}, {"kind", name(kind)}, {"content", content}}.dump());
}

std::size_t FrameDecoder::room() const {
  return bytes_ > limits_.channel_bytes ? 0 : limits_.channel_bytes + 1 - bytes_;
}

std::vector<Message> FrameDecoder::feed(std::string_view bytes) {
  std::vector<Message> messages;
  if (state_ == ChannelState::kOpen) {
    pending_ += bytes.substr(0, limits_.channel_bytes - bytes_);
    while (std::optional<Message> message = next()) messages.push_back(std::move(*message));
  }
  bytes_ += bytes.size();
  if (room() == 0) stop(ChannelState::kChannelOverQuota);
  return messages;
}

void FrameDecoder::end_of_file() {
  stop(pending_.empty() ? ChannelState::kClosed : ChannelState::kTruncated);
}

std::nullopt_t FrameDecoder::stop(ChannelState state) {
  if (state_ == ChannelState::kOpen) state_ = state;
  return std::nullopt;
}

// Each fault is named as soon as the bytes show it, without waiting for the rest of the frame.
std::optional<Message> FrameDecoder::next() {
  const std::string_view bytes = pending_;
  if (bytes.empty()) return std::nullopt;
  if (messages_ == limits_.messages) return stop(ChannelState::kMessagesOverQuota);
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size() - 1))) return stop(ChannelState::kBadMagic);
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) return stop(ChannelState::kUnknownVersion);
  if (bytes.size() < kHeaderBytes) return std::nullopt;

  std::size_t length = 0;
  for (const unsigned char byte : bytes.substr(kMagic.size(), 4)) length = length << 8 | byte;
  if (length > limits_.body_bytes) return stop(ChannelState::kBodyOverQuota);
  if (bytes.size() < kHeaderBytes + length) return std::nullopt;

  std::optional<Message> message = decode(pending_.substr(kHeaderBytes, length));
  if (!message) return stop(ChannelState::kBadBody);
  pending_.erase(0, kHeaderBytes + length);
  ++messages_;
  return message;
}

}  // namespace simi::observer
