#include "difftest/shrink/cuts.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

#include "shell/syntax/script.h"
#include "shell/syntax/walk.h"

namespace simi::difftest {
namespace {

// Every run of pieces in a word is tried, so their length is bounded to keep the number of cuts linear.
constexpr std::size_t kLongestRun = 12;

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

}  // namespace

class Cuts::Finder final : public Visitor {
 public:
  Finder(Cuts& cuts, Grain grain) : out_(cuts), grain_(grain) {}

  void find() {
    if (grain_ == Grain::kLines) return remove_runs(lines());
    const Script script(out_.script_);
    if (grain_ == Grain::kCommands) remove_runs(spans_of(script.commands(), span_of_command));
    for (const Command* command : script.commands()) walk(*command, *this);
  }

  bool enter(const Command& command) override {
    if (grain_ == Grain::kCommands) cut_command(command);
    if (grain_ == Grain::kWords) cut_words(command);
    parents_.push_back(&command);
    return true;
  }

  void leave(const Command& /*command*/) override { parents_.pop_back(); }

  bool visit(const Word& word) override {
    // A command's name stays whole: half a name is only another way to fail.
    const Command& owner = *parents_.back();
    const bool is_name = owner.kind == CommandKind::kSimple && owner.as<SimpleCommand>().first_word == &word;
    if (grain_ == Grain::kPieces && !is_name) remove_pieces(word.span);
    return true;
  }

  bool visit(const Redirection& redirection) override {
    if (redirection.kind == RedirectionKind::kHereDocument) {
      out_.here_documents_.push_back({redirection.span, redirection.target.span});
    }
    if (grain_ == Grain::kWords) add({with_leading_blanks(redirection.span)});
    return true;
  }

 private:
  void add(std::vector<Span> removed, std::string filler = {}) {
    out_.cuts_.push_back({std::move(removed), std::move(filler)});
  }

  [[nodiscard]] Span with_leading_blanks(Span span) const {
    while (span.begin > 0 && std::isblank(static_cast<unsigned char>(out_.script_[span.begin - 1]))) {
      --span.begin;
    }
    return span;
  }

  [[nodiscard]] std::vector<Span> lines() const {
    std::vector<Span> spans;
    for (uint32_t begin = 0; begin < out_.script_.size(); begin = spans.back().end) {
      const uint32_t last = std::min(out_.script_.find('\n', begin), out_.script_.size() - 1);
      spans.push_back({begin, last + 1});
    }
    return spans;
  }

  // Halves, then quarters, down to single items; each run takes a separator with it.
  void remove_runs(const std::vector<Span>& items) {
    for (std::size_t length = std::bit_floor(items.size()); length > 0; length /= 2) {
      for (std::size_t first = 0; first < items.size(); first += length) {
        if (first + length < items.size()) {
          add({{items[first].begin, items[first + length].begin}});
        } else {
          add({{first > 0 ? items[first - 1].end : items[0].begin, items.back().end}});
        }
      }
    }
  }

  void cut_command(const Command& command) {
    // The grandparent matters where the parent alone cannot stand: the body of a function, a list in `if`.
    for (std::size_t up = std::min<std::size_t>(2, parents_.size()); up > 0; --up) {
      const Span outer = parents_[parents_.size() - up]->span;
      add({{outer.begin, command.span.begin}, {command.span.end, outer.end}});
    }
    if (!parents_.empty()) add({command.span}, ":");
    switch (command.kind) {
      case CommandKind::kList:
      case CommandKind::kPipeline:
        return remove_runs(spans_of(command.as<CompoundList>().commands, span_of_command));
      case CommandKind::kAndOr:
        return remove_runs(
            spans_of(command.as<AndOrList>().items, [](auto& item) { return item.command->span; }));
      case CommandKind::kCase:
        return remove_runs(spans_of(command.as<CaseCommand>().items));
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
    const Span body = found->second->body->span;
    add({call.span, found->second->span},
        std::string(out_.script_.substr(body.begin, body.end - body.begin)));
  }

  void unwrap_eval(const SimpleCommand& command) {
    if (command.word_count != 2 || command.words()[0].bare_text() != "eval") return;
    if (auto text = constant_text(command.words()[1])) add({command.span}, *text);
  }

  void cut_words(const Command& command) {
    const Span indent = with_leading_blanks({command.span.begin, command.span.begin});
    if (indent.begin == 0 || out_.script_[indent.begin - 1] == '\n') add({indent});
    if (command.kind == CommandKind::kFor) remove_runs(spans_of(command.as<ForLoop>().words));
    if (command.kind != CommandKind::kSimple) return;
    const auto& simple = command.as<SimpleCommand>();
    remove_runs(spans_of(simple.assignments(), [](auto& assignment) { return assignment.value.span; }));
    if (simple.word_count > 1) remove_runs(spans_of(simple.words().subspan(1)));
  }

  // A piece is a run of letters, digits and non-ASCII bytes, or one other byte.
  void remove_pieces(Span word) {
    const auto is_letter = [&](uint32_t at) {
      const unsigned char c = out_.script_[at];
      return std::isalnum(c) || c >= 0x80;
    };
    std::vector<uint32_t> bounds;
    const uint32_t end = std::min<std::size_t>(word.end, out_.script_.size());
    for (uint32_t at = word.begin; at < end; ++at) {
      if (at == word.begin || !is_letter(at) || !is_letter(at - 1)) bounds.push_back(at);
    }
    bounds.push_back(end);
    for (std::size_t first = 0; first + 1 < bounds.size(); ++first) {
      for (std::size_t last = std::min(first + kLongestRun, bounds.size() - 1); last > first; --last) {
        add({{bounds[first], bounds[last]}});
      }
    }
  }

  Cuts& out_;
  Grain grain_;
  std::vector<const Command*> parents_;
  std::map<std::string_view, const FunctionDefinition*> functions_;
};

Cuts::Cuts(std::string_view script, Grain grain) : script_(script) { Finder(*this, grain).find(); }

std::string Cuts::apply(std::size_t index) const {
  const Cut& cut = cuts_.at(index);
  std::vector<bool> kept(script_.size(), true);
  const auto mark = [&](Span span, bool keep) {
    for (std::size_t at = span.begin; at < span.end && at < kept.size(); ++at) kept[at] = keep;
  };
  for (Span span : cut.removed) mark(span, false);
  for (const auto& [redirection, body] : here_documents_) {
    if (body.begin == 0 || body.end > kept.size() || body.begin >= body.end) continue;
    if (!kept[redirection.begin]) {
      mark(body, false);
    } else if (!kept[body.begin - 1] && !kept[body.end - 1]) {
      mark({body.begin - 1, body.end}, true);
    }
  }
  std::string result;
  for (std::size_t at = 0; at < script_.size(); ++at) {
    if (at == cut.removed.front().begin) result += cut.filler;
    if (kept[at]) result += script_[at];
  }
  return result;
}

}  // namespace simi::difftest
