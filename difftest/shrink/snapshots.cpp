#include "difftest/shrink/snapshots.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "difftest/shrink/spans.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

// A snapshot is a run of fields, each after this byte: @PLACE, then LENGTH:NAME=VALUE for each variable that
// is set, then a full stop. Long values are cut off, or one that grows would soon pass the limit on output.
constexpr char kSeparator = '\037';
constexpr std::size_t kLongestField = 120;
constexpr std::size_t kMostVariables = 40;
constexpr std::size_t kManyRounds = 20;

const Command& body_of(const Command& loop) {
  return *(loop.kind == CommandKind::kFor ? loop.as<ForLoop>().body : loop.as<Loop>().body);
}

std::string quoted(std::string_view value) {
  if (!value.empty() && std::ranges::all_of(value, is_name_byte)) return std::string(value);
  std::string word = "'";
  for (const char c : value) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

struct Snapshot {
  std::size_t count = 0;
  std::map<std::string_view, std::string_view> values;
};

// The last whole snapshot of each place, and how many there were.
std::map<std::size_t, Snapshot> read_snapshots(std::string_view output) {
  std::map<std::size_t, Snapshot> last;
  std::size_t place = 0;
  std::map<std::string_view, std::string_view> values;
  for (std::size_t at = output.find(kSeparator); at != std::string_view::npos;) {
    const std::size_t begin = at + 1;
    at = output.find(kSeparator, begin);
    const std::string_view field = output.substr(begin, at - begin);
    if (field.starts_with('@')) {
      std::from_chars(field.begin() + 1, field.end(), place);
      values.clear();
    } else if (field.starts_with('.')) {
      ++last[place].count;
      last[place].values = values;
    } else if (const std::size_t equals = field.find('='), colon = field.find(':');
               colon < equals && equals < field.size()) {
      values[field.substr(colon + 1, equals - colon - 1)] =
          field.size() < kLongestField ? field.substr(equals + 1) : "";
    }
  }
  return last;
}

}  // namespace

class Snapshots::Finder final : public Visitor {
 public:
  explicit Finder(Snapshots& out) : out_(out) {}

  bool enter(const Command& command) override {
    if (command.kind == CommandKind::kFor) note(command.as<ForLoop>().name->name());
    const bool is_loop = command.kind == CommandKind::kFor || command.kind == CommandKind::kWhile ||
                         command.kind == CommandKind::kUntil;
    if (is_loop && out_.subject_ != Subject::kAssignments) out_.places_.push_back(&command);
    if (command.kind != CommandKind::kSimple) return true;
    const auto& simple = command.as<SimpleCommand>();
    for (const Assignment& assignment : simple.assignments()) note(assignment.name->name());
    const bool computes =
        simple.word_count == 0 && simple.assignment_count == 1 && simple.assignments()[0].value.has_expansion;
    if (computes && out_.subject_ == Subject::kAssignments) out_.places_.push_back(&command);
    return true;
  }

  // Of the names in capitals only those that the script assigns count: others, like RANDOM, are the shell's.
  bool visit(const WordPart& part) override {
    if (part.kind == PartKind::kModified) visit(part.modifier->subject);
    if (part.kind == PartKind::kVariable && part.name->name()[0] >= 'a') note(part.name->name());
    if (part.kind != PartKind::kArithmetic) return true;
    for (const Span name : names_in(out_.text_, part.arithmetic->word.span)) {
      if (out_.text_[name.begin] >= 'a') note(text_of(out_.text_, name));
    }
    return true;
  }

 private:
  void note(std::string_view name) {
    std::vector<std::string>& names = out_.variables_;
    if (names.size() < kMostVariables && std::ranges::count(names, name) == 0) names.emplace_back(name);
  }

  Snapshots& out_;
};

Snapshots::Snapshots(std::string_view text, const Script& parsed, Subject subject)
    : text_(text), parsed_(parsed), subject_(subject) {
  Finder finder(*this);
  for (const Command* command : parsed.commands()) walk(*command, finder);
}

// Descriptor 9 takes the snapshots past pipes and substitutions, to their place among the rest of the output.
std::string Snapshots::script() const {
  std::string fields;
  for (const std::string& name : variables_) fields += fmt::format(" \"${{{0}+${{#{0}}}:{0}=${0}}}\"", name);
  Cut probes;
  const auto insert = [&](uint32_t at, std::string text) { probes.push_back({{at, at}, std::move(text)}); };
  insert(parsed_.commands()[0]->span.begin, "exec 9>&1; ");
  for (std::size_t place = 0; place < places_.size(); ++place) {
    const std::string probe = fmt::format("printf '\\037%.{}s' @{}{} . >&9; ", kLongestField, place, fields);
    if (subject_ == Subject::kAssignments) {
      insert(places_[place]->span.begin, "{ ");
      insert(places_[place]->span.end, "; " + probe + '}');
    } else {
      insert(body_of(*places_[place]).span.begin, probe);
    }
  }
  return Cutter(text_, parsed_).apply(probes);
}

std::vector<Cut> Snapshots::cuts(std::string_view one, std::string_view other) const {
  std::vector<Cut> cuts;
  for (auto& [place, last] : read_snapshots({one.begin(), std::ranges::mismatch(one, other).in1})) {
    if (place >= places_.size() || (subject_ == Subject::kLongLoops && last.count < kManyRounds)) continue;
    const Command& command = *places_[place];
    if (subject_ == Subject::kAssignments) {
      const std::string_view name = command.as<SimpleCommand>().assignments()[0].name->name();
      cuts.push_back({{command.span, fmt::format("{}={}", name, quoted(last.values[name]))}});
      continue;
    }
    std::string state;
    for (const auto& [name, value] : last.values) state += fmt::format("{}={}; ", name, quoted(value));
    const Span body = body_of(command).span;
    const Span before{command.span.begin, body.begin};
    const Span after{body.end, command.span.end};
    cuts.push_back({{before, "{ " + state}, {after, "; }"}});
    // For a body with `break` or `continue`.
    cuts.push_back({{before, "for once in 1; do " + state}, {after, "; done"}});
  }
  return cuts;
}

}  // namespace simi::difftest
