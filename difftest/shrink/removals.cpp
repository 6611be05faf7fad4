// The cuts that only take text away.
#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

#include "difftest/shrink/cuts.h"
#include "difftest/shrink/spans.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

// Every run of pieces in a word is tried, so their length is bounded to keep the number of cuts linear.
constexpr std::size_t kLongestRun = 12;
// Up to this many lines, every pair is tried as well: the two ends of a construct that does not parse.
constexpr std::size_t kMostLinesForPairs = 16;
constexpr std::size_t kMostLoopCuts = 100;

enum class Grain : std::uint8_t { kCommands, kWords, kPieces };

template <typename Items, typename SpanOf>
std::vector<Span> spans_of(const Items& items, SpanOf span_of) {
  std::vector<Span> spans;
  for (const auto& item : items) spans.push_back(span_of(item));
  return spans;
}

template <typename Items>
std::vector<Span> spans_of(const Items& items) {
  return spans_of(items, [](const auto& item) { return item.span; });
}

Span span_of_command(const Command* command) { return command->span; }

// Halves, then quarters, down to single items; each run takes a separator with it.
void remove_runs(const std::vector<Span>& items, std::vector<Cut>& cuts) {
  for (std::size_t length = std::bit_floor(items.size()); length > 0; length /= 2) {
    for (std::size_t first = 0; first < items.size(); first += length) {
      if (first + length < items.size()) {
        cuts.push_back({{{items[first].begin, items[first + length].begin}}});
      } else {
        cuts.push_back({{{first > 0 ? items[first - 1].end : items[0].begin, items.back().end}}});
      }
    }
  }
}

// A piece is a run of letters, digits and non-ASCII bytes, or one other byte.
void remove_pieces(std::string_view text, Span word, std::vector<Cut>& cuts) {
  const auto is_letter = [&](uint32_t at) {
    const unsigned char c = text[at];
    return std::isalnum(c) || c >= 0x80;
  };
  std::vector<uint32_t> bounds;
  const uint32_t end = std::min<std::size_t>(word.end, text.size());
  for (uint32_t at = word.begin; at < end; ++at) {
    if (at == word.begin || !is_letter(at) || !is_letter(at - 1)) bounds.push_back(at);
  }
  bounds.push_back(end);
  for (std::size_t first = 0; first + 1 < bounds.size(); ++first) {
    for (std::size_t last = std::min(first + kLongestRun, bounds.size() - 1); last > first; --last)
      cuts.push_back({{{bounds[first], bounds[last]}}});
  }
}

class Finder final : public Visitor {
 public:
  Finder(std::string_view text, Grain grain) : text_(text), grain_(grain) {}

  std::vector<Cut> find(const Script& parsed) {
    if (grain_ == Grain::kCommands) remove_runs(spans_of(parsed.commands(), span_of_command), cuts_);
    for (const Command* command : parsed.commands()) walk(*command, *this);
    return std::move(cuts_);
  }

  bool enter(const Command& command) override {
    if (grain_ == Grain::kCommands) cut_command(command);
    if (grain_ == Grain::kWords) cut_words(command);
    if (grain_ != Grain::kPieces && command.kind == CommandKind::kSimple)
      cut_code(command.as<SimpleCommand>());
    parents_.push_back(&command);
    return true;
  }

  void leave(const Command& /*command*/) override { parents_.pop_back(); }

  bool visit(const Word& word) override {
    // A command's name stays whole: half a name is only another way to fail.
    const Command& owner = *parents_.back();
    const bool is_name =
        owner.kind == CommandKind::kSimple && owner.as<SimpleCommand>().words().data() == &word;
    if (grain_ == Grain::kPieces && (!is_name || word.has_expansion)) remove_pieces(text_, word.span, cuts_);
    return true;
  }

  bool visit(const Redirection& redirection) override {
    if (grain_ != Grain::kWords) return true;
    cuts_.push_back({{with_leading_blanks(redirection.span)}});
    // Each of these operators is a plainer one and a last character.
    for (const std::string_view name : {"<<-", ">>", ">|"}) {
      const std::size_t at = text_of(text_, redirection.span).find(name);
      if (at == std::string_view::npos) continue;
      const auto end = static_cast<uint32_t>(redirection.span.begin + at + name.size());
      cuts_.push_back({{{end - 1, end}}});
    }
    return true;
  }

 private:
  [[nodiscard]] Span with_leading_blanks(Span span) const {
    while (span.begin > 0 && std::isblank(static_cast<unsigned char>(text_[span.begin - 1]))) --span.begin;
    return span;
  }

  void cut_command(const Command& command) {
    // The grandparent matters where the parent alone cannot stand: the body of a function, a list in `if`.
    for (std::size_t up = std::min<std::size_t>(2, parents_.size()); up > 0; --up) {
      const Span outer = parents_[parents_.size() - up]->span;
      const bool is_in_document = command.span.begin >= outer.end;
      cuts_.push_back(is_in_document
                          ? Cut{{outer, std::string(text_of(text_, command.span))}}
                          : Cut{{{outer.begin, command.span.begin}}, {{command.span.end, outer.end}}});
    }
    if (!parents_.empty()) cuts_.push_back({{command.span, ":"}});
    switch (command.kind) {
      case CommandKind::kList:
      case CommandKind::kPipeline:
        return remove_runs(spans_of(command.as<CompoundList>().commands, span_of_command), cuts_);
      case CommandKind::kAndOr:
        return remove_runs(
            spans_of(command.as<AndOrList>().items, [](auto& item) { return item.command->span; }), cuts_);
      case CommandKind::kCase:
        return remove_runs(spans_of(command.as<CaseCommand>().items), cuts_);
      case CommandKind::kSimple:
        inline_call(command.as<SimpleCommand>());
        return unwrap_eval(command.as<SimpleCommand>());
      case CommandKind::kFunctionDefinition:
        functions_[command.as<FunctionDefinition>().name] = &command.as<FunctionDefinition>();
        return;
      default:
        return;
    }
  }

  // The body takes the place of the call, and the definition goes.
  void inline_call(const SimpleCommand& call) {
    const auto found = call.word_count > 0 ? functions_.find(call.words()[0].bare_text()) : functions_.end();
    if (found == functions_.end()) return;
    const Span definition = found->second->span;
    const std::string body(text_of(text_, found->second->body->span));
    cuts_.push_back({{call.span, body}, {definition}});
    if (call.word_count == 1) return;
    const std::string arguments(text_of(text_, {call.words()[1].span.begin, call.words().back().span.end}));
    cuts_.push_back({{call.span, "{ set -- " + arguments + "; " + body + "; }"}, {definition}});
  }

  void unwrap_eval(const SimpleCommand& command) {
    if (command.word_count != 2 || command.words()[0].bare_text() != "eval") return;
    if (auto code = constant_text(command.words()[1])) cuts_.push_back({{command.span, *code}});
  }

  // The code that `eval` or `trap` gets in single quotes is cut like any other.
  void cut_code(const SimpleCommand& command) {
    const std::string_view name = command.word_count > 1 ? command.words()[0].bare_text() : "";
    if (name != "eval" && name != "trap") return;
    const Span word = command.words()[1].span;
    const std::string_view source = text_of(text_, word);
    if (!source.starts_with('\'') || source.find('\'', 1) != source.size() - 1) return;
    const std::string_view code = source.substr(1, source.size() - 2);
    for (Cut& cut : Finder(code, grain_).find(Script(code))) {
      for (Edit& edit : cut) edit.span = {edit.span.begin + word.begin + 1, edit.span.end + word.begin + 1};
      cuts_.push_back(std::move(cut));
    }
  }

  void cut_words(const Command& command) {
    const Span indent = with_leading_blanks({command.span.begin, command.span.begin});
    if (indent.begin == 0 || text_[indent.begin - 1] == '\n') cuts_.push_back({{indent}});
    if (command.kind == CommandKind::kFor) remove_runs(spans_of(command.as<ForLoop>().words), cuts_);
    if (command.kind == CommandKind::kCase) {
      for (const CaseCommand::Item& item : command.as<CaseCommand>().items)
        remove_runs(spans_of(item.patterns, [](auto& pattern) { return pattern.word.span; }), cuts_);
    }
    if (command.kind != CommandKind::kSimple) return;
    const auto& simple = command.as<SimpleCommand>();
    remove_runs(spans_of(simple.assignments(), [](auto& assignment) { return assignment.value.span; }),
                cuts_);
    if (simple.word_count > 1) remove_runs(spans_of(simple.words().subspan(1)), cuts_);
  }

  std::string_view text_;
  Grain grain_;
  std::vector<Cut> cuts_;
  std::vector<const Command*> parents_;
  std::map<std::string_view, const FunctionDefinition*> functions_;
};

}  // namespace

std::vector<Cut> command_cuts(std::string_view text, const Script& parsed) {
  return Finder(text, Grain::kCommands).find(parsed);
}

std::vector<Cut> loops_by_their_parts(std::string_view /*text*/, const Script& parsed) {
  struct LoopFinder final : Visitor {
    bool enter(const Command& command) override {
      const bool is_loop = command.kind == CommandKind::kFor || command.kind == CommandKind::kWhile ||
                           command.kind == CommandKind::kUntil;
      if (is_loop && loop == nullptr) {
        loop = &command;
        cuts.push_back({{command.span, ":"}});
      } else if (loop != nullptr && command.span.end <= loop->span.end) {
        cuts.push_back(
            {{{loop->span.begin, command.span.begin}, "{ "}, {{command.span.end, loop->span.end}, "; }"}});
      }
      return true;
    }
    void leave(const Command& command) override {
      if (&command == loop) loop = nullptr;
    }
    const Command* loop = nullptr;  // The outermost.
    std::vector<Cut> cuts;
  } finder;
  for (const Command* command : parsed.commands()) walk(*command, finder);
  finder.cuts.resize(std::min(finder.cuts.size(), kMostLoopCuts));
  return std::move(finder.cuts);
}

std::vector<Cut> word_cuts(std::string_view text, const Script& parsed) {
  return Finder(text, Grain::kWords).find(parsed);
}

std::vector<Cut> piece_cuts(std::string_view text, const Script& parsed) {
  if (!parsed.error()) return Finder(text, Grain::kPieces).find(parsed);
  std::vector<Cut> cuts;
  remove_pieces(text, whole(text), cuts);
  return cuts;
}

std::vector<Cut> line_cuts(std::string_view text, const Script& parsed) {
  std::vector<Span> lines;
  for (uint32_t begin = 0; begin < text.size(); begin = lines.back().end) {
    const uint32_t last = std::min(text.find('\n', begin), text.size() - 1);
    lines.push_back({begin, last + 1});
  }
  std::vector<Cut> cuts;
  remove_runs(lines, cuts);
  for (std::size_t one = 0; parsed.error() && lines.size() <= kMostLinesForPairs && one < lines.size();
       ++one) {
    for (std::size_t other = one + 1; other < lines.size(); ++other)
      cuts.push_back({{lines[one]}, {lines[other]}});
  }
  // A comment after a command.
  for (const Span line : lines) {
    const std::size_t mark = text_of(text, line).find(" #");
    if (mark != std::string_view::npos)
      cuts.push_back({{{line.begin + static_cast<uint32_t>(mark), line.end}, "\n"}});
  }
  return cuts;
}

}  // namespace simi::difftest
