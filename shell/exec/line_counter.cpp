#include "shell/exec/line_counter.h"

#include <cstring>

#include "shell/base/text.h"
#include "shell/sys/files.h"

namespace simi {
namespace {

// libc++ 14 has no std::atomic_ref.
uint32_t fetch_add(uint32_t& number, uint32_t amount) {
  return __atomic_fetch_add(&number, amount, __ATOMIC_RELAXED);
}

// Whether the word has this value, which it takes if it is still zero.
bool claim(uint32_t& word, uint32_t value) {
  const uint32_t held = __sync_val_compare_and_swap(&word, 0, value);
  return held == 0 || held == value;
}

// The offset of the path among the names; zero if there is no room. Two shells may add the same path at
// once, and the reader joins them.
uint32_t name_offset(std::string_view path) {
  static uint32_t latest = 0;
  char* const names = line_table->names;
  if (path == names + latest) return latest;
  constexpr uint32_t kRoom = sizeof line_table->names - 1;
  const uint32_t used = std::min(fetch_add(line_table->names_used, 0), kRoom);
  for (uint32_t offset = 1; offset < used; offset += std::strlen(names + offset) + 1) {
    if (path == names + offset) return latest = offset;
  }
  if (used == kRoom) return 0;
  const uint32_t offset = fetch_add(line_table->names_used, path.size() + 1) + 1;
  if (offset + path.size() > kRoom) return 0;
  std::memcpy(names + offset, path.data(), path.size());
  return latest = offset;
}

}  // namespace

Result<> start_counting_lines(const char* path) {
  const Result<void*> memory = sys::map_shared(path, sizeof(LineTable));
  if (!memory) return error("--count-lines needs an empty file, or one that it has written", memory.error());
  line_table = static_cast<LineTable*>(*memory);
  line_table->version = LineTable::kVersion;
  return {};
}

std::string counted_path(std::string_view path) {
  if (!line_table || path.starts_with('/')) return join({path});
  const Result<std::string> directory = sys::working_directory();
  return directory ? join({*directory, "/", path}) : join({path});
}

void count_line(const Shell& shell, const Command& command) {
  const Place place = shell.tree->place_of(command.line);
  const CommandKind kind = command.kind;
  if (place.file.empty() || shell.options.noexec ||
      (kind != CommandKind::kSimple && kind != CommandKind::kFor && kind != CommandKind::kCase))
    return;
  const uint32_t name = name_offset(place.file);
  constexpr uint32_t kScatter = 40503;  // Odd, so that the probes reach every slot.
  for (uint32_t probe = 0; name > 0 && !line_table->overflowed && probe < LineTable::kSlots; ++probe) {
    LineTable::Slot& slot =
        line_table->slots[(name * kScatter + place.line + probe * kScatter) % LineTable::kSlots];
    if (claim(slot.name, name) && claim(slot.line, place.line)) {
      if (fetch_add(slot.count_low, 1) == UINT32_MAX) fetch_add(slot.count_high, 1);
      return;
    }
  }
  line_table->overflowed = 1;
}

}  // namespace simi
