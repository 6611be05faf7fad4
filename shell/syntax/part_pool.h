// Puts the parts of words in a tree. A long command says the same things over and over, so there a text, a
// part or a reference to a name that was stored a moment ago is used again.
#pragma once

#include <string_view>

#include "shell/base/list.h"
#include "shell/syntax/tree.h"

namespace simi {

class PartPool {
 public:
  // These stand around the parsing of one complete command.
  void start(Arena& arena) {
    arena_ = &arena;
    finish();
  }
  void finish() {
    texts_stored_ = 0;
    if (!recent_.empty()) recent_ = List<Slot>();
  }

  // These return a copy in the arena, which others may share.
  [[gnu::always_inline]] const char* text(std::string_view text) {
    return ++texts_stored_ < kLongCommand ? arena_->copy(text).data() : shared_text(text);
  }
  [[gnu::always_inline]] const WordPart* part(const WordPart& part) {
    return recent_.empty() ? arena_->make(part) : shared_part(part);
  }
  // Hands a reference over to the arena.
  Symbol* hold(Symbol* name);

 private:
  // After so many texts the pool gets slots, and then more of them.
  static constexpr size_t kLongCommand = 32;
  static constexpr size_t kVeryLongCommand = 256;

  // The latest item of each kind that was hashed to it.
  struct Slot {
    const char* text;
    const WordPart* part;
    const Symbol* name;
  };

  Slot& slot_for(uint64_t bits);
  const char* shared_text(std::string_view text);
  const WordPart* shared_part(const WordPart& part);

  Arena* arena_ = nullptr;
  size_t texts_stored_ = 0;
  List<Slot> recent_;  // Empty in a short command.
};

}  // namespace simi
