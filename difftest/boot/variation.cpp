#include "difftest/boot/variation.h"

#include <algorithm>
#include <cctype>
#include <list>
#include <map>

#include "difftest/compare/diff.h"
#include "difftest/compare/noise.h"
#include "difftest/compare/shell_messages.h"

namespace simi::difftest {
namespace {

// So that the time grows only with the number of lines.
constexpr int kMostRivals = 200;

bool is_digit(unsigned char byte) { return std::isdigit(byte) != 0; }

// A time such as 12:30:05, or a number such as 0.25, is one word.
struct Words {
  std::vector<std::string_view> words;
  std::string punctuation;  // With a NUL for each word, and one space for any blanks.

  explicit Words(std::string_view line) {
    const auto is_in_word = [&](std::size_t at) {
      const bool joins = (line[at] == '.' || line[at] == ':') && at > 0 && at + 1 < line.size() &&
                         is_digit(line[at - 1]) && is_digit(line[at + 1]);
      return joins || std::isalnum(static_cast<unsigned char>(line[at])) != 0;
    };
    for (std::size_t at = 0, end = 0; at < line.size(); at = std::max(end, at + 1)) {
      for (end = at; end < line.size() && is_in_word(end);) ++end;
      if (end > at) words.push_back(line.substr(at, end - at));
      const char mark = end > at ? '\0' : line[at] == '\t' ? ' ' : line[at];
      if (mark != ' ' || (!punctuation.empty() && punctuation.back() != ' ')) punctuation += mark;
    }
  }
};

bool is_number(std::string_view word) { return word.find_first_not_of("0123456789.:") == std::string::npos; }

Lines keys_of(Lines lines) {
  for (std::string& line : lines) line = without_shell_wording(std::move(line));
  return lines;
}

std::vector<bool> taken_by(const std::vector<std::optional<std::size_t>>& pairing, std::size_t count) {
  std::vector<bool> taken(count);
  for (const std::optional<std::size_t>& line : pairing) {
    if (line) taken[*line] = true;
  }
  return taken;
}

}  // namespace

Lines lines_in(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

Variation::Variation(Lines first) : first_(std::move(first)), keys_(keys_of(first_)), words_(first_.size()) {}

// Of equal lines, that in the same place is the likeliest to be meant. A line that varies may equal another
// by chance, so it is left to pair_similar.
Variation::Pairing Variation::pair_equal(const Lines& keys) const {
  Pairing pairing(keys.size());
  std::map<std::string_view, std::list<std::size_t>> waiting;
  for (std::size_t line = 0; line < keys_.size(); ++line) {
    if (!words_[line].empty()) continue;
    if (line < keys.size() && keys[line] == keys_[line]) {
      pairing[line] = line;
    } else {
      waiting[keys_[line]].push_back(line);
    }
  }
  for (std::size_t line = 0; line < keys.size(); ++line) {
    const auto found = waiting.find(keys[line]);
    if (pairing[line] || found == waiting.end() || found->second.empty()) continue;
    pairing[line] = found->second.front();
    found->second.pop_front();
  }
  return pairing;
}

void Variation::pair_similar(const Lines& keys, Pairing& pairing, const auto& score) const {
  const std::vector<bool> taken = taken_by(pairing, keys_.size());
  std::map<std::string, std::list<std::pair<std::size_t, Words>>> waiting;
  for (std::size_t line = 0; line < keys_.size(); ++line) {
    if (!taken[line]) waiting[Words(keys_[line]).punctuation].emplace_back(line, keys_[line]);
  }
  for (std::size_t line = 0; line < keys.size(); ++line) {
    if (pairing[line]) continue;
    const Words seen(keys[line]);
    auto& rivals = waiting[seen.punctuation];
    auto best = rivals.end();
    int best_score = -1;
    int tried = 0;
    for (auto rival = rivals.begin(); rival != rivals.end() && tried++ < kMostRivals; ++rival) {
      const int own = score(rival->first, rival->second.words, seen.words);
      if (own > best_score) std::tie(best, best_score) = std::pair(rival, own);
    }
    if (best == rivals.end()) continue;
    pairing[line] = best->first;
    rivals.erase(best);
  }
}

void Variation::learn(const Lines& again, const Lines& side_by_side) {
  const Lines keys = keys_of(again);
  Pairing pairing = pair_equal(keys);
  pair_similar(keys, pairing, [](std::size_t, const auto& first, const auto& seen) {
    int equal = 0;
    for (std::size_t word = 0; word < first.size(); ++word) equal += first[word] == seen[word];
    return equal;
  });
  const std::set<std::string_view> marked(side_by_side.begin(), side_by_side.end());
  has_side_by_side_ |= !marked.empty();
  std::string in_its_order;
  for (std::size_t line = 0; line < keys.size(); ++line) {
    if (!pairing[line]) continue;
    const std::string& key = keys_[*pairing[line]];
    (marked.contains(again[line]) ? unordered_ : ordered_).insert(key);
    if (!unordered_.contains(key)) in_its_order += key;
    if (key == keys[line]) continue;
    const Words first(key);
    const Words seen(keys[line]);
    std::vector<Word>& kinds = words_[*pairing[line]];
    kinds.resize(first.words.size());
    for (std::size_t word = 0; word < kinds.size(); ++word) {
      if (first.words[word] == seen.words[word]) continue;
      const bool are_numbers = is_number(first.words[word]) && is_number(seen.words[word]);
      kinds[word] = std::max(kinds[word], are_numbers ? Word::kAnyNumber : Word::kAny);
    }
    // Among hexadecimal words, some have only digits by chance.
    if (std::ranges::count(kinds, Word::kAny) > 1) std::ranges::replace(kinds, Word::kAnyNumber, Word::kAny);
  }
  if (keeps_order(pairing)) return;
  std::string in_first_order;
  for (const std::string& key : keys_) in_first_order += unordered_.contains(key) ? "" : key;
  for (const DiffLine& edit : align_lines(in_first_order, in_its_order)) {
    if (edit.mark != ' ') unordered_.emplace(edit.line);
  }
}

Variation::Pairing Variation::counterparts(const Lines& seen) const {
  const Lines keys = keys_of(seen);
  Pairing pairing = pair_equal(keys);
  pair_similar(keys, pairing, [&](std::size_t line, const auto& first, const auto& words) {
    if (words_[line].empty()) return -1;
    int steady = 0;
    for (std::size_t word = 0; word < first.size(); ++word) {
      const Word kind = words_[line][word];
      if (kind == Word::kSteady ? first[word] != words[word]
                                : kind == Word::kAnyNumber && !is_number(words[word]))
        return -1;
      steady += kind == Word::kSteady;
    }
    return steady;
  });
  pair_encoded(keys, pairing);
  return pairing;
}

// A random value in base 64 may have had no punctuation in the control's boots, by chance.
void Variation::pair_encoded(const Lines& keys, Pairing& pairing) const {
  const auto fits = [](unsigned char shape, unsigned char byte) {
    return shape != 0 ? shape == byte
                      : std::isalnum(byte) != 0 || std::string_view("+/-_").find(byte) != std::string::npos;
  };
  const std::vector<bool> taken = taken_by(pairing, keys_.size());
  for (std::size_t line = 0, tried = 0; line < keys_.size() && tried < kMostRivals; ++line) {
    if (taken[line] || std::ranges::count(words_[line], Word::kAny) == 0) continue;
    ++tried;
    std::string shape = keys_[line];
    const std::vector<std::string_view> words = Words(keys_[line]).words;
    for (std::size_t word = 0; word < words.size(); ++word) {
      if (words_[line][word] == Word::kAny)
        std::fill_n(&shape[words[word].data() - keys_[line].data()], words[word].size(), '\0');
    }
    for (std::size_t seen = 0; seen < keys.size(); ++seen) {
      if (pairing[seen] || !std::ranges::equal(shape, keys[seen], fits)) continue;
      pairing[seen] = line;
      break;
    }
  }
}

// By the lines' texts, since equal lines may have been paired crosswise.
bool Variation::keeps_order(const Pairing& pairing) const {
  std::vector<std::size_t> in_its_order;
  for (const std::optional<std::size_t>& line : pairing) {
    if (line && !unordered_.contains(keys_[*line])) in_its_order.push_back(*line);
  }
  std::vector<std::size_t> in_first_order = in_its_order;
  std::ranges::sort(in_first_order);
  const auto key = [&](std::size_t line) { return std::string_view(keys_[line]); };
  return std::ranges::equal(in_its_order, in_first_order, {}, key, key);
}

// Whether the lines without a counterpart are the same pieces, put together in another way: one service has
// written into another's unfinished line.
bool Variation::is_interleaving(const Lines& seen, const Pairing& pairing) const {
  const std::vector<bool> taken = taken_by(pairing, keys_.size());
  if (!has_side_by_side_ || std::ranges::count(taken, false) < 2) return false;
  std::string ours;
  std::string theirs;
  for (std::size_t line = 0; line < keys_.size(); ++line) {
    if (taken[line]) continue;
    if (ordered_.contains(keys_[line]) && !unordered_.contains(keys_[line])) return false;
    ours += first_[line];
  }
  for (std::size_t line = 0; line < seen.size(); ++line) theirs += pairing[line] ? "" : seen[line];
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return ours == theirs;
}

std::string Variation::aligned(const Lines& seen) const {
  const Pairing pairing = counterparts(seen);
  const bool is_in_order = keeps_order(pairing);
  const bool is_all_there = is_in_order && is_interleaving(seen, pairing);
  // Each line with the place where the first boot has it. One without a counterpart stays behind its
  // forerunner.
  std::vector<std::pair<std::size_t, std::string_view>> placed;
  std::size_t place = 0;
  for (std::size_t line = 0; line < seen.size(); ++line) {
    if (pairing[line]) place = *pairing[line] + 1;
    placed.emplace_back(place, pairing[line] ? first_[*pairing[line]] : seen[line]);
  }
  if (is_in_order && !unordered_.empty())
    std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
  std::string text;
  if (is_all_there) {
    for (const std::string& line : first_) text += line;
  } else {
    for (const auto& [unused, line] : placed) text += line;
  }
  return text;
}

}  // namespace simi::difftest
