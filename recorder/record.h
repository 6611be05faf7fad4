// Finds the records of the flight recorder in a stream of bytes (docs/recorder.md has the format).
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace simi::recorder {

enum class Kind : char {
  kProcess = 'P',
  kFrame = 'F',
  kLine = 'L',
  kStart = 'S',
  kExec = 'X',
  kReap = 'R',
  kWait = 'W',
  kGoOn = 'G',
  kAt = 'A',
  kEnd = 'E',
};

// The fields that a kind does not have are zero or empty.
struct Record {
  Kind kind{};
  std::uint64_t pid = 0;
  std::uint64_t sequence = 0;
  std::uint64_t time = 0;      // In microseconds.
  std::uint64_t relative = 0;  // The parent's process id in P, and the child's in S and R.
  std::uint64_t frame = 0;
  std::uint64_t caller = 0;
  std::uint64_t line = 0;
  std::uint64_t count = 0;
  std::uint64_t own = 0;  // In nanoseconds.
  std::uint64_t cpu = 0;  // In microseconds.
  std::uint64_t status = 0;
  std::string name;  // Also HOW and WHY.
  std::string file;

  // Such an L record counts the calls of its frame.
  [[nodiscard]] bool counts_calls() const { return kind == Kind::kLine && line == 0 && name == "()"; }
};

struct Tally {
  std::uint64_t whole = 0;
  std::uint64_t damaged = 0;  // Cut off, or broken by other text.
  std::uint64_t of_other_versions = 0;
};

// Holds no more than one piece of the input and one record. Text between the records is passed over.
class RecordReader {
 public:
  explicit RecordReader(std::function<void(const Record&)> take) : take_(std::move(take)) {}

  // The input may be cut into pieces anywhere.
  void feed(std::string_view piece);
  void finish() { scan(0); }
  // Feeds a whole file, and finishes. Throws std::system_error.
  void read_file(const std::string& path);

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  void scan(std::size_t bytes_to_keep);

  std::function<void(const Record&)> take_;
  std::string pending_;
  Tally tally_;
};

}  // namespace simi::recorder
