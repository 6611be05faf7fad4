// Frames on the channel from a child: 8 bytes of magic and version, a big-endian u32 length, a JSON body.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "observer/protocol/limits.h"

namespace simi::observer {

inline constexpr std::string_view kMagic = "SIMIOBS1";  // The last byte is the version.
inline constexpr std::size_t kHeaderBytes = kMagic.size() + 4;

enum class Kind { kCapture, kReport, kBarrier };

struct Message {
  std::string attempt;
  Kind kind = Kind::kCapture;
  std::string content;  // As json::dump() writes it, so that equal values have equal text.
  std::string body;     // The literal bytes.
};

// Why reception stopped, if it has.
enum class ChannelState {
  kOpen,
  kTimedOut,  // Open, but silent past a deadline. The decoder, which has no clock, never says so.
  kClosed,    // An end of file between frames.
  kTruncated,
  kBadMagic,
  kUnknownVersion,
  kBadBody,
  kBodyOverQuota,
  kChannelOverQuota,
  kMessagesOverQuota,
};

[[nodiscard]] std::string_view name(Kind kind);
[[nodiscard]] std::string_view name(ChannelState state);

[[nodiscard]] std::string frame(std::string_view body);
[[nodiscard]] std::string frame(std::string_view attempt, Kind kind, const nlohmann::json& content);

// Takes the channel's bytes in pieces of any size. After the first fault it parses nothing more.
class FrameDecoder {
 public:
  explicit FrameDecoder(const Limits& limits) : limits_(limits) {}

  // How many more bytes may be read: up to the quota, and the sentinel.
  [[nodiscard]] std::size_t room() const;
  // Returns the messages that these bytes complete.
  [[nodiscard]] std::vector<Message> feed(std::string_view bytes);
  void end_of_file();
  // Counts bytes that are kept unparsed, once reception is over.
  void skip(std::size_t count) { bytes_ += count; }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] ChannelState state() const { return state_; }

 private:
  std::optional<Message> next();
  std::nullopt_t stop(ChannelState state);

  Limits limits_;
  ChannelState state_ = ChannelState::kOpen;
  std::string pending_;
  std::size_t bytes_ = 0;
  std::size_t messages_ = 0;
};

}  // namespace simi::observer
