#include "difftest/compare/diff.h"

#include <fmt/core.h>

#include <algorithm>

#include <vector>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

constexpr std::size_t kLinesAligned = 200;
constexpr std::size_t kLinesShown = 12;
constexpr std::size_t kLineWidth = 120;
constexpr std::size_t kEntriesShown = 5;

// With their newlines, so that a missing last one is a difference.
std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kLinesAligned) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// By longest common subsequence.
std::vector<DiffLine> align(const std::vector<std::string_view>& left,
                            const std::vector<std::string_view>& right) {
  std::vector common(left.size() + 1, std::vector<int>(right.size() + 1));
  for (std::size_t i = left.size(); i-- > 0;) {
    for (std::size_t j = right.size(); j-- > 0;) {
      common[i][j] =
          left[i] == right[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<DiffLine> edits;
  for (std::size_t i = 0, j = 0; i < left.size() || j < right.size();) {
    // What is left over from a list that was cut short may well be in the other's remainder.
    if ((i == kLinesAligned || j == kLinesAligned) && common[0][0] > 0) break;
    if (i < left.size() && j < right.size() && left[i] == right[j]) {
      edits.push_back({' ', left[i++]});
      ++j;
    } else if (j == right.size() || (i < left.size() && common[i + 1][j] >= common[i][j + 1])) {
      edits.push_back({'-', left[i++]});
    } else {
      edits.push_back({'+', right[j++]});
    }
  }
  return edits;
}

// A long line is shown from shortly before `column`, where the texts first part.
std::string show(const DiffLine& edit, std::size_t column, bool double_backslashes,
                 std::size_t width = kLineWidth) {
  std::string_view line = edit.line;
  const bool ends = line.ends_with('\n');
  if (ends) line.remove_suffix(1);
  const std::size_t skipped =
      line.size() > width && column > width / 2 && column <= line.size() ? column - width / 2 : 0;
  line.remove_prefix(skipped);
  std::string text;
  for (const char byte : line.substr(0, width)) text.append(double_backslashes && byte == '\\' ? 2 : 1, byte);
  text = printable(text);
  if (edit.mark != ' ' && text.ends_with(' ')) text.replace(text.size() - 1, 1, "\\x20");
  return fmt::format("{}{}{}{}\n{}", edit.mark, skipped > 0 ? "..." : "", text,
                     line.size() > width ? "..." : "", ends ? "" : "\\ no newline at the end\n");
}

// Where a diff has escapes, a tab must not look like a backslash and a t.
bool needs_escapes(const std::vector<DiffLine>& edits) {
  return std::ranges::any_of(edits, [](const DiffLine& edit) {
    const std::string_view line = edit.line.substr(0, edit.line.find('\n'));
    return edit.mark != ' ' && printable(line) != line;
  });
}

std::string whole_diff(std::string_view reference, std::string_view seen) {
  const std::vector<DiffLine> edits = align_lines(reference, seen);
  const bool has_escapes = needs_escapes(edits);
  std::string diff;
  std::size_t line = 1;
  std::size_t next = 0;  // The edit that would follow what is shown.
  for (std::size_t at = 0; at < edits.size(); line += edits[at++].mark != '+') {
    if (edits[at].mark == ' ' && (at == 0 || edits[at - 1].mark == ' ')) continue;
    if (at != next) diff += fmt::format("@ line {}\n", line);
    diff += show(edits[at], 0, has_escapes, std::string::npos);
    next = at + 1;
  }
  return diff;
}

const TreeEntry* find_entry(const Tree& tree, const std::string& name) {
  const auto found = tree.find(name);
  return found == tree.end() ? nullptr : &found->second;
}

std::string diff_entry(const std::string& name, const TreeEntry* reference, const TreeEntry* seen,
                       Extent extent) {
  const std::string shown = printable(name);
  const auto is_text = [](const TreeEntry* entry) {
    return entry && entry->type == FileType::kRegular && !entry->is_digest;
  };
  const bool both_text = is_text(reference) && is_text(seen);
  std::string diff;
  if (!both_text || reference->mode != seen->mode || reference->owner != seen->owner) {
    if (reference != nullptr) diff += fmt::format("-{}: {}\n", shown, describe(*reference));
    if (seen != nullptr) diff += fmt::format("+{}: {}\n", shown, describe(*seen));
  }
  // A whole diff also has the text of a file that only one side has.
  if (both_text || extent == Extent::kWhole) {
    const auto text = [&](const TreeEntry* entry) { return is_text(entry) ? entry->content : ""; };
    const std::string lines = diff_text(text(reference), text(seen), extent);
    if (!lines.empty()) diff += fmt::format("@ {}\n{}", shown, lines);
  }
  return diff;
}

}  // namespace

// Aligned a window at a time.
std::vector<DiffLine> align_lines(std::string_view reference, std::string_view seen) {
  std::vector<DiffLine> edits;
  const auto take = [&](const DiffLine& edit) {
    if (edit.mark != '+') reference.remove_prefix(edit.line.size());
    if (edit.mark != '-') seen.remove_prefix(edit.line.size());
    edits.push_back(edit);
  };
  while (!reference.empty() || !seen.empty()) {
    const std::size_t newline = reference.find('\n');
    if (newline != std::string_view::npos && seen.starts_with(reference.substr(0, newline + 1))) {
      take({' ', reference.substr(0, newline + 1)});
    } else {
      std::ranges::for_each(align(first_lines(reference), first_lines(seen)), take);
    }
  }
  return edits;
}

std::string diff_status(int reference, int seen) {
  return reference == seen ? "" : fmt::format("-{}\n+{}\n", reference, seen);
}

std::string diff_text(std::string_view reference, std::string_view seen, Extent extent) {
  if (reference == seen) return {};
  if (extent == Extent::kWhole) return whole_diff(reference, seen);
  const std::size_t parting = std::ranges::mismatch(reference, seen).in1 - reference.begin();
  const std::size_t start = reference.substr(0, parting).rfind('\n') + 1;
  const std::vector<DiffLine> edits =
      align(first_lines(reference.substr(start)), first_lines(seen.substr(start)));

  std::string diff =
      start == 0 ? "" : fmt::format("@ line {}\n", std::ranges::count(reference.substr(0, start), '\n') + 1);
  const bool has_escapes = needs_escapes(edits);
  std::size_t shown[2] = {0, 0};  // Each side gets its share, however long the other is.
  bool cut = false;
  for (std::size_t at = 0; at < edits.size(); ++at) {
    const DiffLine& edit = edits[at];
    const bool room = shown[0] + shown[1] < kLinesShown && !cut;
    if (edit.mark == ' ') {
      if (room && at > 0 && edits[at - 1].mark != ' ') diff += show(edit, 0, has_escapes);
    } else if (shown[edit.mark == '+']++ < kLinesShown / 2) {
      if (at > 1 && edits[at - 1].mark == ' ' && edits[at - 2].mark == ' ') diff += "@ later\n";
      diff += show(edit, parting - start, has_escapes);
    } else {
      cut = true;
    }
  }
  return cut ? diff + "@ and more\n" : diff;
}

std::set<std::string> differing_names(const Tree& one, const Tree& other) {
  std::set<std::string> names;
  for (const auto& [tree, counterpart] : {std::pair{&one, &other}, std::pair{&other, &one}}) {
    for (const auto& [name, entry] : *tree) {
      const TreeEntry* namesake = find_entry(*counterpart, name);
      if (namesake == nullptr || *namesake != entry) names.insert(name);
    }
  }
  return names;
}

std::string diff_tree(const Tree& reference, const Tree& seen, const std::set<std::string>& names,
                      Extent extent) {
  std::string diff;
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown++ == kEntriesShown && extent == Extent::kShort)
      return diff + fmt::format("@ and {} more\n", names.size() - kEntriesShown);
    diff += diff_entry(name, find_entry(reference, name), find_entry(seen, name), extent);
  }
  return diff;
}

std::string describe(const TreeEntry& entry) {
  const std::string access =
      fmt::format("{:o}{}{}", entry.mode, entry.owner.empty() ? "" : " of ", entry.owner);
  switch (entry.type) {
    case FileType::kRegular:
      return fmt::format("file {}, {}", access,
                         entry.is_digest ? entry.content : fmt::format("{} bytes", entry.content.size()));
    case FileType::kDirectory:
      return "directory " + access;
    case FileType::kSymlink:
      return "link to " + printable(entry.content) + (entry.owner.empty() ? "" : ", of " + entry.owner);
    case FileType::kFifo:
      return "fifo " + access;
    case FileType::kRemoved:
      return "removed";
    case FileType::kOther:
      break;
  }
  return "special file " + access + (entry.content.empty() ? "" : ", " + entry.content);
}

}  // namespace simi::difftest
