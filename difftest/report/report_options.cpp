#include "difftest/report/report_options.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "difftest/report/output.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

struct Kind {
  std::string ReportOptions::*file;
  const char* option;
  const char* name;
  const char* mark;  // A regular expression that is found in every release's report of this kind.
  std::size_t within;
};

constexpr std::size_t kStart = 4096;
// A tool that sorts the keys puts `format` after the cases.
constexpr std::size_t kAnywhere = std::size_t{1} << 30;

constexpr Kind kKinds[] = {
    {&ReportOptions::json, "--json", "JSON report",
     R"re(\A(\xEF\xBB\xBF)?\s*\{(?s:.*?)"format"\s*:\s*"simi-difftest-report")re", kAnywhere},
    {&ReportOptions::junit, "--junit", "JUnit report",
     R"(\A(\xEF\xBB\xBF)?<\?xml[^>]*>\s*<testsuites name="simi-difftest")", kStart},
    {&ReportOptions::html, "--html", "HTML report",
     R"(\A(\xEF\xBB\xBF)?<!DOCTYPE html>(?s:.*)<title>simi-difftest report<)", kStart},
    {&ReportOptions::coverage, "--coverage", "tracefile", R"(\ATN:.*\nSF:)", kStart}};

bool is_of(const Kind& kind, const fs::path& file) {
  const Pattern mark(kind.mark);
  const std::string start = read_head(file, kStart);
  return mark.found_in(start) || (start.find('{') < kStart && mark.found_in(read_head(file, kind.within)));
}

}  // namespace

void ReportOptions::check() const {
  std::set<fs::path> taken;
  for (const Kind& kind : kKinds) {
    const std::string& file = this->*kind.file;
    if (file.empty()) continue;
    std::ignore = Destination(file);
    if (file == "-") {
      if (!taken.insert(file).second) throw std::runtime_error("only one report can go to standard output");
    } else if (!fs::exists(file) || fs::is_regular_file(file)) {
      if (!taken.insert(fs::weakly_canonical(fs::absolute(file))).second)
        throw std::runtime_error(fmt::format("{}: {} is named for another report too", kind.option, file));
      if (fs::exists(file) && !fs::is_empty(file) && !is_of(kind, file))
        throw std::runtime_error(
            fmt::format("{}: {} is not an earlier {}, so it is not replaced; name a new file", kind.option,
                        file, kind.name));
    }
  }
}

}  // namespace simi::difftest
