#include "difftest/compare/noise.h"

#include <algorithm>
#include <cstring>

#include "difftest/compare/diff.h"

namespace simi::difftest {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

namespace {

// Unlike string_view::find, this takes linear time on any text.
std::size_t position_of(std::string_view piece, std::string_view text) {
  const void* found = memmem(text.data(), text.size(), piece.data(), piece.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

using Lines = std::vector<std::string_view>;

// A line, by its number in each of two texts.
struct Anchor {
  std::size_t before = 0;
  std::size_t after = 0;
};

// The most lines that stand once in each text, and in the same order. Unlike a diff that looks at a window of
// lines, these find a steady line behind any amount of noise.
std::vector<Anchor> anchors_of(const Lines& before, const Lines& after) {
  struct Uses {
    int before = 0;
    int after = 0;
    std::size_t place_after = 0;
  };
  std::map<std::string_view, Uses> uses;
  for (const std::string_view line : before) ++uses[line].before;
  for (std::size_t line = 0; line < after.size(); ++line) {
    Uses& found = uses[after[line]];
    ++found.after;
    found.place_after = line;
  }
  std::vector<Anchor> ends;  // For each length, the chain that ends first in `after`.
  std::vector<Anchor> previous(before.size());
  for (std::size_t line = 0; line < before.size(); ++line) {
    const Uses& found = uses[before[line]];
    if (found.before != 1 || found.after != 1) continue;
    const auto end = std::ranges::lower_bound(ends, found.place_after, {}, &Anchor::after);
    if (end != ends.begin()) previous[line] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = {line, found.place_after};
  }
  for (std::size_t length = ends.size(); length > 1; --length)
    ends[length - 2] = previous[ends[length - 1].before];
  return ends;
}

std::string_view text_of(const Lines& lines, std::size_t first, std::size_t end) {
  return first == end ? std::string_view() : std::string_view(lines[first].begin(), lines[end - 1].end());
}

Weight weigh_line_by_line(const std::vector<std::string_view>& left, const NoisyLines& control,
                          const std::vector<std::string_view>& right, const NoisyLines& candidate) {
  Weight weight = Weight::kSetAside;
  for (std::size_t line = 0; line < left.size(); ++line) {
    if (left[line] != right[line] && !control.has(line))
      weight = std::max(weight, candidate.has(line) ? Weight::kUnstable : Weight::kConfirmed);
  }
  return weight;
}

}  // namespace

void NoisyLines::add(std::string_view first, std::string_view again) {
  if (first == again) return;
  const auto mark_changed = [&](std::size_t line) {
    noisy_.insert(line);
    kept_.erase(line);
  };
  const std::vector<std::string_view> before = lines_of(first);
  const std::vector<std::string_view> after = lines_of(again);
  if (before.size() == after.size()) {
    for (std::size_t line = 0; line < before.size(); ++line) {
      if (before[line] != after[line]) mark_changed(line);
    }
    return;
  }
  is_elastic_ = true;
  std::vector<Anchor> anchors = anchors_of(before, after);
  anchors.push_back({before.size(), after.size()});
  Anchor start;
  for (const Anchor anchor : anchors) {
    Anchor end = anchor;
    while (end.before > start.before && end.after > start.after &&
           before[end.before - 1] == after[end.after - 1])
      end = {end.before - 1, end.after - 1};
    std::size_t line = start.before;
    for (const DiffLine& edit :
         align_lines(text_of(before, start.before, end.before), text_of(after, start.after, end.after))) {
      if (edit.mark == '-') mark_changed(line);
      if (edit.mark == '+' && noisy_.insert(line).second) kept_.insert(line);
      line += edit.mark != '+';
    }
    start = {anchor.before + 1, anchor.after + 1};
  }
}

std::string NoisyLines::masked(std::string_view first, std::string_view mark) const {
  std::string text;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(first)) {
    text += has(number) && !kept_.contains(number) ? mark : line;
    ++number;
  }
  return text;
}

bool NoisyLines::allows(std::string_view first, std::string_view text) const {
  // The runs of steady lines between the noise, each with the newline before it.
  std::vector<std::string> pieces{"\n"};
  const std::vector<std::string_view> lines = lines_of(first);
  for (std::size_t line = 0; line <= lines.size(); ++line) {
    if (has(line)) pieces.emplace_back("\n");
    if (line < lines.size() && (!has(line) || kept_.contains(line))) pieces.back() += lines[line];
  }
  const std::string whole = '\n' + std::string(text);
  if (pieces.size() == 1) return whole == pieces[0];
  if (!whole.starts_with(pieces[0])) return false;
  std::string_view rest = std::string_view(whole).substr(pieces[0].size() - 1);
  for (std::size_t piece = 1; piece + 1 < pieces.size(); ++piece) {
    const std::size_t at = position_of(pieces[piece], rest);
    if (at == std::string_view::npos) return false;
    rest.remove_prefix(at + pieces[piece].size() - 1);
  }
  return pieces.back() == "\n" || rest.ends_with(pieces.back());
}

Weight weigh(NoisyText control, NoisyText candidate) {
  if (control.noise.is_elastic()) {
    // A few runs may not have shown all the lines that the control can leave out.
    const bool agree =
        control.noise.allows(control.first, candidate.first) ||
        (candidate.noise.is_elastic() && candidate.noise.allows(candidate.first, control.first));
    if (agree) return Weight::kSetAside;
  } else {
    const std::vector<std::string_view> left = lines_of(control.first);
    const std::vector<std::string_view> right = lines_of(candidate.first);
    if (left.size() == right.size()) return weigh_line_by_line(left, control.noise, right, candidate.noise);
  }
  const bool is_noisier = candidate.noise.count() > control.noise.count() ||
                          (candidate.noise.is_elastic() && !control.noise.is_elastic());
  return is_noisier && candidate.noise.allows(candidate.first, control.first) ? Weight::kUnstable
                                                                              : Weight::kConfirmed;
}

bool are_like_texts(const TreeEntry& one, const TreeEntry& other) {
  return one.type == FileType::kRegular && other.type == FileType::kRegular && one.mode == other.mode &&
         one.owner == other.owner && !one.is_digest && !other.is_digest;
}

void Noise::add(const Observation& first, const Observation& again) {
  status |= first.status != again.status;
  output.add(first.output, again.output);
  for (const std::string& name : differing_names(first.tree, again.tree)) {
    const auto before = first.tree.find(name);
    const auto after = again.tree.find(name);
    if (before != first.tree.end() && after != again.tree.end() &&
        are_like_texts(before->second, after->second)) {
      files[name].add(before->second.content, after->second.content);
    } else {
      names.insert(name);
    }
  }
}

Observation Noise::steady_part(Observation first) const {
  first.output = output.masked(first.output, "");
  for (const auto& [name, lines] : files) {
    std::string& content = first.tree.at(name).content;
    content = lines.masked(content, "");
    if (content.empty()) first.tree.erase(name);
  }
  for (const std::string& name : names) first.tree.erase(name);
  return first;
}

}  // namespace simi::difftest
