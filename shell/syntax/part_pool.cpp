#include "shell/syntax/part_pool.h"

#include <cstring>

namespace simi {
namespace {

constexpr size_t kFewSlots = 32;
constexpr size_t kManySlots = 512;

// What the part's union holds, whichever member that is.
uintptr_t address_in(const WordPart& part) {
  uintptr_t address;
  std::memcpy(&address, static_cast<const void*>(&part.characters), sizeof address);
  return address;
}

// No text in a tree holds a NUL.
bool is_same(const char* stored, std::string_view text) {
  for (const char c : text) {
    if (*stored++ != c) return false;
  }
  return *stored == '\0';
}

}  // namespace

PartPool::Slot& PartPool::slot_for(uint64_t bits) {
  return recent_[(bits * 0x9e3779b97f4a7c15 >> 32) * recent_.size() >> 32];
}

const char* PartPool::shared_text(std::string_view text) {
  if (texts_stored_ == kLongCommand) recent_ = List<Slot>(kFewSlots);
  if (texts_stored_ == kVeryLongCommand) recent_ = List<Slot>(kManySlots);
  if (text.empty()) return "";
  const auto byte = [&](size_t at) { return uint64_t{static_cast<unsigned char>(text[at])}; };
  const uint64_t size = text.size();
  const char*& slot =
      slot_for(size << 32 | byte(0) << 24 | byte(size / 3) << 16 | byte(size * 2 / 3) << 8 | byte(size - 1))
          .text;
  if (!slot || !is_same(slot, text)) slot = arena_->copy(text).data();
  return slot;
}

const WordPart* PartPool::shared_part(const WordPart& part) {
  const WordPart*& slot = slot_for(address_in(part) + size_t{part.number} * 2 + part.quoted).part;
  const bool is_there = slot && address_in(*slot) == address_in(part) && slot->kind == part.kind &&
                        slot->number == part.number && slot->quoted == part.quoted;
  if (!is_there) slot = arena_->make(part);
  return slot;
}

Symbol* PartPool::hold(Symbol* name) {
  if (recent_.empty() || std::exchange(slot_for(reinterpret_cast<uintptr_t>(name)).name, name) != name) {
    return arena_->hold(name);
  }
  name->release();
  return name;
}

}  // namespace simi
