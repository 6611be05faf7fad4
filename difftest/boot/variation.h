// What varies in one text between the control's boots: single words, such as a process id or a time, and the
// order of lines that are written side by side. The lab's noise (compare/noise.h) deals with what is left.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace simi::difftest {

using Lines = std::vector<std::string>;

// With their newlines.
Lines lines_in(std::string_view text);

class Variation {
 public:
  explicit Variation(Lines first);

  // `side_by_side` are those lines of `again` whose order is chance.
  void learn(const Lines& again, const Lines& side_by_side);

  // For each line, the number of the first boot's line that it stands for, if any.
  [[nodiscard]] std::vector<std::optional<std::size_t>> counterparts(const Lines& seen) const;
  // The text as the first boot has it, but for what differs in more than what varies.
  [[nodiscard]] std::string aligned(const Lines& seen) const;

 private:
  enum class Word : std::uint8_t { kSteady, kAnyNumber, kAny };
  using Pairing = std::vector<std::optional<std::size_t>>;

  [[nodiscard]] Pairing pair_equal(const Lines& keys) const;
  // Adds pairs of lines that have the same punctuation and the best score, which must not be negative.
  void pair_similar(const Lines& keys, Pairing& pairing, const auto& score) const;
  void pair_encoded(const Lines& keys, Pairing& pairing) const;
  [[nodiscard]] bool keeps_order(const Pairing& pairing) const;
  [[nodiscard]] bool is_interleaving(const Lines& seen, const Pairing& pairing) const;

  Lines first_;
  Lines keys_;                            // The same without the wording of a shell's messages.
  std::vector<std::vector<Word>> words_;  // For each line; empty if it is steady.
  std::set<std::string> unordered_;       // Keys.
  std::set<std::string> ordered_;         // The keys that were seen to be written alone.
  bool has_side_by_side_ = false;
};

}  // namespace simi::difftest
