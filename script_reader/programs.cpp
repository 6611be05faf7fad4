#include "script_reader/programs.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "script_reader/text.h"

namespace simi::reader {
namespace {

// Zero beyond the end.
std::uint64_t number_at(std::string_view program, std::uint64_t offset, std::size_t size) {
  if (offset > program.size() || size > program.size() - offset) return 0;
  std::uint64_t number = 0;
  for (std::size_t at = 0; at < size; ++at)
    number = number << 8 | static_cast<unsigned char>(
                               program[offset + (program[EI_DATA] == ELFDATA2MSB ? at : size - 1 - at)]);
  return number;
}

template <typename Header, typename Segment, typename Dynamic>
std::optional<ElfLayout> read_layout(std::string_view program) {
#define SIMI_FIELD(start, Type, field) \
  number_at(program, (start) + offsetof(Type, field), sizeof(Type::field))
  const auto holds = [&](std::uint64_t offset, std::uint64_t size) {
    return offset <= program.size() && size <= program.size() - offset;
  };
  const std::uint64_t segments = SIMI_FIELD(0, Header, e_phoff);
  const std::uint64_t count = SIMI_FIELD(0, Header, e_phnum);
  ElfLayout layout{.is_whole = holds(0, sizeof(Header)) && holds(segments, count * sizeof(Segment)) &&
                               holds(SIMI_FIELD(0, Header, e_shoff),
                                     SIMI_FIELD(0, Header, e_shnum) * SIMI_FIELD(0, Header, e_shentsize))};
  if (layout.is_whole && count == 0) return std::nullopt;
  for (std::uint64_t at = segments; at < segments + count * sizeof(Segment) && holds(at, sizeof(Segment));
       at += sizeof(Segment)) {
    const std::uint64_t type = SIMI_FIELD(at, Segment, p_type);
    const std::uint64_t start = SIMI_FIELD(at, Segment, p_offset);
    const std::uint64_t size = SIMI_FIELD(at, Segment, p_filesz);
    layout.is_whole &= size == 0 || holds(start, size);
    layout.is_static &= type != PT_INTERP;
    for (std::uint64_t entry = start; type == PT_DYNAMIC && layout.is_whole && entry < start + size;
         entry += sizeof(Dynamic)) {
      if (SIMI_FIELD(entry, Dynamic, d_tag) == DT_NULL) break;
      layout.is_static &= SIMI_FIELD(entry, Dynamic, d_tag) != DT_NEEDED;
    }
  }
  return layout;
#undef SIMI_FIELD
}

// The sorted run of NUL-terminated names around the one at `at`.
std::vector<std::string_view> sorted_run_around(std::string_view bytes, std::size_t at) {
  static const Regex kName(R"([\w[.-]{1,32})");
  const auto name_at = [&](std::size_t start) {
    return bytes.substr(start, bytes.find('\0', start) - start);
  };
  const auto are_in_order = [](std::string_view first, std::string_view second) {
    return first < second && RE2::FullMatch(first, kName) && RE2::FullMatch(second, kName);
  };
  const auto before = [&](std::size_t start) { return bytes.rfind('\0', start - 2) + 1; };
  while (at > 1 && are_in_order(name_at(before(at)), name_at(at))) at = before(at);
  std::vector<std::string_view> run{name_at(at)};
  while ((at += run.back().size() + 1) < bytes.size() && are_in_order(run.back(), name_at(at)))
    run.push_back(name_at(at));
  return run;
}

}  // namespace

std::string Processor::name() const {
  static const std::map<unsigned, std::string_view> kNames = {{EM_386, "i386"},        {EM_MIPS, "mips"},
                                                              {EM_ARM, "arm"},         {EM_X86_64, "x86_64"},
                                                              {EM_AARCH64, "aarch64"}, {EM_RISCV, "riscv"}};
  const std::string_view bits = machine != EM_MIPS && machine != EM_RISCV ? "" : is_64_bit ? "64" : "32";
  return fmt::format(
      "{}{}{}", is_big_endian ? "big-endian " : "",
      kNames.contains(machine) ? std::string(kNames.at(machine)) : fmt::format("ELF machine {}", machine),
      bits);
}

Processor processor_of(std::string_view program) {
  if (program.size() < kElfPrefix || !program.starts_with(ELFMAG)) return {};
  return {program[EI_CLASS] == ELFCLASS64, program[EI_DATA] == ELFDATA2MSB,
          static_cast<unsigned>(number_at(program, offsetof(Elf32_Ehdr, e_machine), 2))};
}

std::optional<ElfLayout> layout_of(std::string_view program) {
  const Processor processor = processor_of(program);
  if (processor == Processor()) return std::nullopt;
  return processor.is_64_bit ? read_layout<Elf64_Ehdr, Elf64_Phdr, Elf64_Dyn>(program)
                             : read_layout<Elf32_Ehdr, Elf32_Phdr, Elf32_Dyn>(program);
}

bool is_busybox(std::string_view program) { return program.starts_with(ELFMAG) && has(program, "BusyBox v"); }

// Every version has the variable, and the line that --version prints.
bool is_simi(std::string_view program) {
  static const Regex kVersion(R"(simi \d+\.\d+\.\d+\S*\n)");
  return program.starts_with(ELFMAG) && has(program, "SIMI_SHORTCUTS") &&
         RE2::PartialMatch(program, kVersion);
}

std::string_view shell_in(std::string_view program) {
  if (is_simi(program)) return "simi";
  if (is_busybox(program)) return "ash";
  if (has(program, "GNU bash, version")) return "bash";
  return has(program, "Illegal option -o %s") ? "dash" : "";
}

std::vector<std::string_view> applets_of(std::string_view program, std::string_view shell) {
  constexpr std::size_t kFewestNames = 4;  // A shorter sorted run may be chance.
  if (!is_busybox(program)) return {};
  const std::string entry = fmt::format("{0}{1}{0}", '\0', shell);
  std::vector<std::string_view> table;
  for (std::size_t at = program.find(entry); at != std::string::npos; at = program.find(entry, at + 1)) {
    const std::vector<std::string_view> run = sorted_run_around(program, at + 1);
    if (run.size() > table.size() && run.size() >= kFewestNames) table = run;
  }
  return table;
}

std::optional<bool> runs_applets_without_links(std::string_view program) {
  if (has(program, "built-in utilities without $PATH search")) return true;
  return has(program, "is a multi-call binary that combines") ? std::optional(false) : std::nullopt;
}

}  // namespace simi::reader
