// Keeps every message of a case, and says which attempts were received.
// It knows nothing of exits or clocks, so neither can make or unmake a receipt.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observer/protocol/frame.h"

namespace simi::observer {

enum class Disposition {
  kAccepted,
  kLate,       // A first report, from an attempt that the selection had left.
  kDuplicate,  // The same bytes as the attempt's first message of this kind.
  kConflict,   // Other bytes.
  kForeign,    // From an attempt that was never opened.
};

// What became of an attempt's capture, or of its report.
enum class Part { kMissing, kMatched, kMismatched, kLate, kConflicting };

[[nodiscard]] std::string_view name(Disposition disposition);
[[nodiscard]] std::string_view name(Part part);

// The contents that an attempt must send, in the form of Message::content.
struct ExpectedContents {
  std::string capture;
  std::string report;
};

struct Attempt {
  std::string id;
  Part capture = Part::kMissing;
  Part report = Part::kMissing;

  [[nodiscard]] bool received() const { return capture == Part::kMatched && report == Part::kMatched; }
};

struct Entry {
  Message message;
  Disposition disposition = Disposition::kAccepted;
};

class Ledger {
 public:
  // Reserves `attempts` fresh ids and selects the first.
  Ledger(std::size_t attempts, ExpectedContents expected);

  Disposition enter(Message message);

  // The selection only moves on, since an id is never used again. Throws when none is left.
  void select_next();

  [[nodiscard]] const std::vector<Attempt>& attempts() const { return attempts_; }
  [[nodiscard]] const Attempt& selected() const { return attempts_[selected_]; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Disposition weigh(const Message& message);

  ExpectedContents expected_;
  std::vector<Attempt> attempts_;
  std::size_t selected_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace simi::observer
