#include "observer/protocol/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <stdexcept>

namespace simi::observer {

std::string_view name(Disposition disposition) {
  switch (disposition) {
    case Disposition::kAccepted:
      return "accepted";
    case Disposition::kLate:
      return "late";
    case Disposition::kDuplicate:
      return "duplicate";
    case Disposition::kConflict:
      return "conflict";
    case Disposition::kForeign:
      return "foreign";
  }
  return {};
}

std::string_view name(Part part) {
  switch (part) {
    case Part::kMissing:
      return "missing";
    case Part::kMatched:
      return "matched";
    case Part::kMismatched:
      return "mismatched";
    case Part::kLate:
      return "late";
    case Part::kConflicting:
      return "conflicting";
  }
  return {};
}

Ledger::Ledger(std::size_t attempts, ExpectedContents expected) : expected_(std::move(expected)) {
  if (attempts < 1 || attempts > 26) throw std::invalid_argument("a case has between 1 and 26 attempts");
  std::random_device random;
  for (char letter = 'A'; attempts_.size() < attempts; ++letter) {
    attempts_.push_back(
        {fmt::format("{}-{:08x}{:08x}{:08x}{:08x}", letter, random(), random(), random(), random())});
  }
}

Disposition Ledger::enter(Message message) {
  const Disposition disposition = weigh(message);
  entries_.push_back({std::move(message), disposition});
  return disposition;
}

Disposition Ledger::weigh(const Message& message) {
  const auto attempt = std::ranges::find(attempts_, message.attempt, &Attempt::id);
  if (attempt == attempts_.end()) return Disposition::kForeign;
  if (message.kind == Kind::kBarrier) return Disposition::kAccepted;

  const bool is_report = message.kind == Kind::kReport;
  Part& part = is_report ? attempt->report : attempt->capture;
  const auto first = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.message.attempt == message.attempt && entry.message.kind == message.kind;
  });
  if (first != entries_.end()) {
    if (first->message.body == message.body) return Disposition::kDuplicate;
    part = Part::kConflicting;
    return Disposition::kConflict;
  }
  if (is_report && &*attempt < &selected()) {
    part = Part::kLate;
    return Disposition::kLate;
  }
  part = message.content == (is_report ? expected_.report : expected_.capture) ? Part::kMatched
                                                                               : Part::kMismatched;
  return Disposition::kAccepted;
}

void Ledger::select_next() {
  if (selected_ + 1 == attempts_.size()) throw std::out_of_range("the quota of attempts is used up");
  ++selected_;
}

}  // namespace simi::observer
