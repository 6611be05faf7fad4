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

struct Edit {
  char mark;
  std::string_view line;
};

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
std::vector<Edit> align(const std::vector<std::string_view>& left,
                        const std::vector<std::string_view>& right) {
  std::vector common(left.size() + 1, std::vector<int>(right.size() + 1));
  for (std::size_t i = left.size(); i-- > 0;) {
    for (std::size_t j = right.size(); j-- > 0;) {
      common[i][j] =
          left[i] == right[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<Edit> edits;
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
std::string show(const Edit& edit, std::size_t column, bool double_backslashes) {
  std::string_view line = edit.line;
  const bool ends = line.ends_with('\n');
  if (ends) line.remove_suffix(1);
  const std::size_t skipped = line.size() > kLineWidth && column > kLineWidth / 2 && column <= line.size()
                                  ? column - kLineWidth / 2
                                  : 0;
  line.remove_prefix(skipped);
  std::string text;
  for (const char byte : line.substr(0, kLineWidth))
    text.append(double_backslashes && byte == '\\' ? 2 : 1, byte);
  text = printable(text);
  if (edit.mark != ' ' && text.ends_with(' ')) text.replace(text.size() - 1, 1, "\\x20");
  return fmt::format("{}{}{}{}\n{}", edit.mark, skipped > 0 ? "..." : "", text,
                     line.size() > kLineWidth ? "..." : "", ends ? "" : "\\ no newline at the end\n");
}

const TreeEntry* find_entry(const Tree& tree, const std::string& name) {
  const auto found = tree.find(name);
  return found == tree.end() ? nullptr : &found->second;
}

std::string diff_entry(const std::string& name, const TreeEntry* reference, const TreeEntry* seen) {
  const std::string shown = printable(name);
  const auto is_text = [](const TreeEntry* entry) {
    return entry && entry->type == FileType::kRegular && !entry->is_digest;
  };
  const bool both_text = is_text(reference) && is_text(seen);
  std::string diff;
  if (!both_text || reference->mode != seen->mode) {
    if (reference != nullptr) diff += fmt::format("-{}: {}\n", shown, describe(*reference));
    if (seen != nullptr) diff += fmt::format("+{}: {}\n", shown, describe(*seen));
  }
  if (both_text && reference->content != seen->content) {
    diff += fmt::format("@ {}\n{}", shown, diff_text(reference->content, seen->content));
  }
  return diff;
}

}  // namespace

std::string diff_status(int reference, int seen) {
  return reference == seen ? "" : fmt::format("-{}\n+{}\n", reference, seen);
}

std::string diff_text(std::string_view reference, std::string_view seen) {
  if (reference == seen) return {};
  const std::size_t parting = std::ranges::mismatch(reference, seen).in1 - reference.begin();
  const std::size_t start = reference.substr(0, parting).rfind('\n') + 1;
  const std::vector<Edit> edits =
      align(first_lines(reference.substr(start)), first_lines(seen.substr(start)));

  std::string diff =
      start == 0 ? "" : fmt::format("@ line {}\n", std::ranges::count(reference.substr(0, start), '\n') + 1);
  // Where a diff has escapes, a tab must not look like a backslash and a t.
  const bool has_escapes = std::ranges::any_of(edits, [](const Edit& edit) {
    const std::string_view line = edit.line.substr(0, edit.line.find('\n'));
    return edit.mark != ' ' && printable(line) != line;
  });
  std::size_t shown[2] = {0, 0};  // Each side gets its share, however long the other is.
  bool cut = false;
  for (std::size_t at = 0; at < edits.size(); ++at) {
    const Edit& edit = edits[at];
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

std::string diff_tree(const Tree& reference, const Tree& seen, const std::set<std::string>& names) {
  std::string diff;
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown++ == kEntriesShown) return diff + fmt::format("@ and {} more\n", names.size() - kEntriesShown);
    diff += diff_entry(name, find_entry(reference, name), find_entry(seen, name));
  }
  return diff;
}

std::string describe(const TreeEntry& entry) {
  switch (entry.type) {
    case FileType::kRegular:
      return fmt::format("file {:o}, {}", entry.mode,
                         entry.is_digest ? entry.content : fmt::format("{} bytes", entry.content.size()));
    case FileType::kDirectory:
      return fmt::format("directory {:o}", entry.mode);
    case FileType::kSymlink:
      return "link to " + printable(entry.content);
    case FileType::kFifo:
      return fmt::format("fifo {:o}", entry.mode);
    case FileType::kOther:
      break;
  }
  return fmt::format("special file {:o}", entry.mode);
}

}  // namespace simi::difftest
