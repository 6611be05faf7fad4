// Printable diffs. `-` marks the reference and `+` what was seen instead.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/sandbox/observation.h"

namespace simi::difftest {

// A short diff has a few lines from where the texts part, and cuts long ones.
enum class Extent : bool { kShort, kWhole };

struct DiffLine {
  char mark;              // ' ' for a line that both texts have.
  std::string_view line;  // With its newline.
};

// Every line of both texts. The time grows only with their length.
std::vector<DiffLine> align_lines(std::string_view reference, std::string_view seen);

// Each is empty exactly when the two are equal; otherwise every line of it ends in a newline.
std::string diff_status(int reference, int seen);
std::string diff_text(std::string_view reference, std::string_view seen, Extent extent = Extent::kShort);

// Of the entries with these names, which must differ.
std::string diff_tree(const Tree& reference, const Tree& seen, const std::set<std::string>& names,
                      Extent extent = Extent::kShort);

// The names that only one of the trees has, or that they hold differently.
std::set<std::string> differing_names(const Tree& one, const Tree& other);

// Such as "file 644, 12 bytes" or "link to ../run".
std::string describe(const TreeEntry& entry);

}  // namespace simi::difftest
