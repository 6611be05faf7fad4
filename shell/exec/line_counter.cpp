#include "shell/exec/line_counter.h"

#include <cstring>

#include "shell/base/text.h"
#include "shell/sys/files.h"

namespace simi {
namespace {

// libc++ 14 has no std::atomic_ref.
uint64_t fetch_add(uint64_t& number, uint64_t amount) {
  return __atomic_fetch_add(&number, amount, __ATOMIC_RELAXED);
}

// The offset of the path among the names; zero if there is no room. Two shells may add the same path at
// once, and the reader joins them.
uint64_t name_offset(std::string_view path) {
  static uint64_t latest = 0;
  char* const names = line_table->names;
  if (path == names + latest) return latest;
  constexpr uint64_t kRoom = sizeof line_table->names - 1;
  const uint64_t used = std::min(fetch_add(line_table->names_used, 0), kRoom);
  for (uint64_t offset = 1; offset < used; offset += std::strlen(names + offset) + 1) {
    if (path == names + offset) return latest = offset;
  }
  const uint64_t offset = fetch_add(line_table->names_used, path.size() + 1) + 1;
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
  const uint64_t name = name_offset(place.file);
  const uint64_t key = name << 32 | place.line;
  constexpr uint64_t kScatter = 40503;  // Odd, so that the probes reach every slot.
  for (uint64_t probe = 0; name > 0 && !line_table->overflowed && probe < LineTable::kSlots; ++probe) {
    LineTable::Slot& slot =
        line_table->slots[(name * kScatter + place.line + probe * kScatter) % LineTable::kSlots];
    const uint64_t held = __sync_val_compare_and_swap(&slot.key, 0, key);
    if (held == 0 || held == key) {
      fetch_add(slot.count, 1);
      return;
    }
  }
  line_table->overflowed = 1;
}

}  // namespace simi
