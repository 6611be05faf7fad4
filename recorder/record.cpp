#include "recorder/record.h"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>

namespace simi::recorder {
namespace {

constexpr std::string_view kMark = "@simi";
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kLongestRecord = 2048;  // Two words of 250 escaped bytes, and the numbers.

// Reads one record from its mark on. Each step returns false if the text is anything else.
class Fields {
 public:
  explicit Fields(std::string_view text) : start_(text.data()), at_(start_), end_(start_ + text.size()) {}

  bool version(std::uint64_t& value) {
    at_ += kMark.size();
    return digits(value, end_);
  }

  bool record(Record& r) {
    if (!small(r.pid) || !small(r.sequence) || !take(' ') || at_ == end_) return false;
    r.kind = static_cast<Kind>(*at_++);
    return fields(r) && sum();
  }

  [[nodiscard]] std::size_t length() const { return at_ - start_; }

 private:
  bool fields(Record& r) {
    switch (r.kind) {
      case Kind::kProcess:
        return time(r.time) && small(r.relative) && word(r.name);
      case Kind::kFrame:
        return small(r.frame) && small(r.caller) && small(r.line) && word(r.name) && word(r.file);
      case Kind::kLine:
        return place(r) && number(r.count) && number(r.own) && small(r.status) && word(r.name);
      case Kind::kStart:
        return time(r.time) && small(r.relative) && place(r) && word(r.name);
      case Kind::kExec:
      case Kind::kWait:
        return time(r.time) && place(r) && word(r.name);
      case Kind::kReap:
        return time(r.time) && small(r.relative) && small(r.status) && time(r.cpu);
      case Kind::kGoOn:
        return time(r.time);
      case Kind::kAt:
        return time(r.time) && place(r);
      case Kind::kEnd:
        return time(r.time) && small(r.status) && time(r.cpu) && place(r) && word(r.name);
    }
    return false;
  }

  bool take(char byte) {
    if (at_ == end_ || *at_ != byte) return false;
    ++at_;
    return true;
  }

  bool digits(std::uint64_t& value, const char* limit, int base = 10) {
    const auto [stop, error] = std::from_chars(at_, limit, value, base);
    at_ = stop;
    return error == std::errc();
  }

  bool number(std::uint64_t& value) { return take(' ') && digits(value, end_); }
  bool small(std::uint64_t& value) { return number(value) && value <= UINT32_MAX; }
  bool time(std::uint64_t& value) { return number(value) && value <= UINT64_MAX / 1000; }
  bool place(Record& r) { return small(r.frame) && small(r.line); }

  bool word(std::string& text) {
    if (!take(' ')) return false;
    if (end_ - at_ >= 2 && at_[0] == '%' && at_[1] == ' ') return take('%');
    while (at_ != end_ && *at_ > ' ' && *at_ < '\x7f') {
      std::uint64_t byte = static_cast<unsigned char>(*at_++);
      if (byte == '%') {
        if (end_ - at_ < 2) return false;
        const char* const stop = at_ + 2;
        if (!digits(byte, stop, 16) || at_ != stop) return false;
      }
      text += static_cast<char>(byte);
    }
    return !text.empty();
  }

  // Other text may follow at once, even digits.
  bool sum() {
    std::uint32_t hash = 2166136261;  // FNV-1a.
    for (const char* byte = start_; byte != at_; ++byte)
      hash = (hash ^ static_cast<unsigned char>(*byte)) * 16777619;
    const std::string expected = " *" + std::to_string(hash % 10000);
    if (!std::string_view(at_, end_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  const char* start_;
  const char* at_;
  const char* end_;
};

}  // namespace

void RecordReader::feed(std::string_view piece) {
  pending_ += piece;
  if (pending_.size() >= 2 * kLongestRecord) scan(kLongestRecord);
}

void RecordReader::scan(std::size_t bytes_to_keep) {
  const std::string_view text = pending_;
  const std::size_t limit = text.size() - bytes_to_keep;
  std::size_t done = 0;
  for (std::size_t mark = 0; (mark = text.find(kMark, done)) < limit;) {
    Fields fields(text.substr(mark, kLongestRecord));
    done = mark + kMark.size();
    std::uint64_t version = 0;
    if (!fields.version(version)) continue;
    if (version != kVersion) {
      ++tally_.of_other_versions;
    } else if (Record record; fields.record(record)) {
      done = mark + fields.length();
      take_(record);
      ++tally_.whole;
    } else {
      ++tally_.damaged;
    }
  }
  pending_.erase(0, std::max(done, limit));
}

void RecordReader::read_file(const std::string& path) {
  const auto fail = [&] { throw std::system_error(errno, std::generic_category(), "cannot read " + path); };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) fail();
  char piece[1 << 16];
  while (std::feof(file.get()) == 0) {
    const std::size_t size = std::fread(piece, 1, sizeof piece, file.get());
    if (std::ferror(file.get()) != 0) fail();
    feed({piece, size});
  }
  finish();
}

}  // namespace simi::recorder
