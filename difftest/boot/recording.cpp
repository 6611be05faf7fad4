#include "difftest/boot/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "difftest/cases/source.h"
#include "difftest/cases/text.h"
#include "recorder/coverage.h"
#include "recorder/replay.h"
#include "recorder/text_report.h"

namespace simi::difftest {

namespace fs = std::filesystem;

Recording::Recording(const GuestReport& guest, const Image& image) : guest_(guest), image_(image) {
  for (const auto& [path, text] : guest.scripts) {
    const fs::path file = image.root().on_machine(path);
    std::error_code is_in_the_way;
    fs::create_directories(file.parent_path(), is_in_the_way);
    if (!is_in_the_way && !fs::exists(fs::symlink_status(file))) write_file(file, text);
  }
  recorder::Replay replay(profile_, [&](const recorder::Span& span) { page_.add(span); });
  recorder::RecordReader reader([&](const recorder::Record& record) { replay.add(record); });
  try {
    reader.feed(guest.record);
    reader.finish();
    replay.finish();
  } catch (const std::length_error& limit) {
    profile_.missing.why_stopped = limit.what();
  }
  profile_.tally = reader.tally();
}

std::string Recording::page() const {
  constexpr std::size_t kRows = 10;
  const recorder::Summary summary(profile_);
  std::ostringstream page;
  page_.write(profile_, summary, recorder::text_report(profile_, summary, kRows), image_.root(), page);
  return page.str();
}

// One path may name one script in the initramfs and another on the disk.
Coverage Recording::coverage() const {
  Coverage coverage{Site(image_)};
  for (const CaseSource source = cases_in({"/"}, {.parse_only = true, .root = &image_.root()});
       const std::optional<Case> script = source();)
    coverage.add_found(*script);

  recorder::LineCounts counts;
  recorder::RecordReader reader([&](const recorder::Record& record) { counts.add(record); });
  const std::string_view record = guest_.record;
  reader.feed(record.substr(0, guest_.record_before_switch));
  reader.finish();
  std::map<std::string, recorder::LineCounts::Lines> early = counts.files();
  reader.feed(record.substr(guest_.record_before_switch));
  reader.finish();

  std::vector<LinesRun> files;
  for (auto [path, late] : counts.files()) {
    const std::string in_image = image_.root().content_of(path);
    for (const auto& [line, count] : early[path]) late[line] -= count;
    std::erase_if(late, [](const auto& line) { return line.second == 0; });
    const auto in_last_root = guest_.scripts.find(path);
    if (!early[path].empty()) files.push_back({path, in_image, early[path]});
    if (!late.empty())
      files.push_back({path, in_last_root != guest_.scripts.end() ? in_last_root->second : in_image, late});
  }
  coverage.add_run(Case(), files);
  return coverage;
}

// A shell that waits for another stands in that one's chain of calls, so only the innermost are told.
std::string Recording::unfinished_places() const {
  constexpr std::size_t kMostPlaces = 5;
  std::vector<std::pair<std::uint64_t, std::string>> chains;
  for (const auto& [ending, occurrences] : profile_.endings) {
    if (ending.how == recorder::Ending::How::kNever && ending.place.call != nullptr)
      chains.emplace_back(occurrences.last_time,
                          fmt::format("{}", fmt::join(recorder::chain_text(ending.place), ", called from ")));
  }
  std::ranges::sort(chains, std::greater());
  std::vector<std::string> innermost;
  for (const auto& [time, chain] : chains) {
    const auto is_within = [end = " from " + chain](const auto& other) {
      return other.second.ends_with(end);
    };
    if (innermost.size() < kMostPlaces && std::ranges::none_of(chains, is_within) &&
        std::ranges::count(innermost, "at " + chain) == 0)
      innermost.push_back("at " + chain);
  }
  return fmt::format("{}", fmt::join(innermost, "; and "));
}

}  // namespace simi::difftest
