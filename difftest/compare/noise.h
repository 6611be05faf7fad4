// Noise: what changes between the runs of one shell on one case, such as a time or a temporary file's name.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// With their newlines, so that a missing last one is a difference.
std::vector<std::string_view> lines_of(std::string_view text);

// Which lines of a text's first version change in later ones.
class NoisyLines {
 public:
  void add(std::string_view first, std::string_view again);

  [[nodiscard]] bool empty() const { return noisy_.empty(); }
  [[nodiscard]] std::size_t count() const { return noisy_.size(); }
  // Whether the number of lines changes too.
  [[nodiscard]] bool is_elastic() const { return is_elastic_; }
  [[nodiscard]] bool has(std::size_t line) const { return noisy_.contains(line); }

  // `first` with `mark` in place of each noisy line.
  [[nodiscard]] std::string masked(std::string_view first, std::string_view mark) const;
  // Whether `text` has the steady lines of `first` in their order, and other lines only where that has noise.
  [[nodiscard]] bool allows(std::string_view first, std::string_view text) const;

 private:
  std::set<std::size_t> noisy_;  // From 0. Lines that come and go count for the line after them.
  std::set<std::size_t> kept_;   // Those of `noisy_` that are only such a place, and are steady themselves.
  bool is_elastic_ = false;
};

struct Noise {
  bool status = false;
  NoisyLines output;
  std::map<std::string, NoisyLines> files;
  std::set<std::string> names;  // Those that come and go, or whose entries change in more than their lines.

  void add(const Observation& first, const Observation& again);
  [[nodiscard]] bool empty() const { return !status && output.empty() && files.empty() && names.empty(); }
  // The first run without its noisy lines and files.
  [[nodiscard]] Observation steady_part(Observation first) const;
};

// What a difference between the first runs of two shells comes to.
enum class Weight : std::uint8_t {
  kSetAside,   // It lies in the control's noise.
  kUnstable,   // It lies in the candidate's, where the control is steady.
  kConfirmed,  // Both are steady there.
};

struct NoisyText {
  std::string_view first;
  const NoisyLines& noise;
};

Weight weigh(NoisyText control, NoisyText candidate);

// Whether two entries can be compared line by line.
bool are_like_texts(const TreeEntry& one, const TreeEntry& other);

}  // namespace simi::difftest
