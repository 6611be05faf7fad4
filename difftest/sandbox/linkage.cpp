#include "difftest/sandbox/linkage.h"

#include <re2/re2.h>

#include "difftest/cases/text.h"
#include "observer/supervise.h"

namespace simi::difftest {

std::optional<Linkage> linkage_of(const std::filesystem::path& program) {
  static const RE2 kLine(R"(\s*(?:(\S+) => )?(/.*) \(0x[0-9a-f]+\))", RE2::Latin1);
  const observer::Observation listed = observer::supervise(
      {.argv = {"ldd", program}}, {.timeout = liveness::Timeout(std::chrono::minutes(1))});
  if (listed.exit != observer::Exit::code(0)) return std::nullopt;
  Linkage linkage;
  for (const std::string_view line : split_lines(listed.out.bytes)) {
    std::string name;
    std::string file;
    if (!RE2::FullMatch(line, kLine, &name, &file)) continue;
    if (name.empty() || name.starts_with('/')) {
      linkage.loader = file;
    } else {
      linkage.libraries[name] = file;
    }
  }
  return linkage.loader.empty() ? std::nullopt : std::optional(linkage);
}

}  // namespace simi::difftest
