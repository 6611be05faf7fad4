// simi-trace: reports on what the shell's flight recorder wrote.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <set>

#include "command_line/command_line.h"
#include "command_line/companion.h"
#include "recorder/command.h"
#include "recorder/exports.h"
#include "recorder/files.h"
#include "recorder/page.h"
#include "recorder/replay.h"
#include "recorder/text_report.h"
#include "script_reader/printable.h"

namespace simi::recorder {
namespace {

namespace fs = std::filesystem;
using command_line::UsageError;

constexpr int kStatusTrouble = 2;

constexpr const char* kUsage = R"(Usage: simi-trace [OPTION...] FILE
       simi-trace [OPTION...] -- COMMAND...

Says where the time went and where scripts died. FILE is what simi wrote with SIMI_TRACE=FILE, or a console
log that holds it; - is standard input. The second form records COMMAND first, and ends with its status.
)";

struct Options {
  std::string record;
  std::vector<std::string> command;
  std::string perfetto;
  std::string folded;
  std::string coverage;
  std::string html;
  fs::path root;
  std::size_t top = 10;
  bool prints_report = true;
};

Options parse_options(std::vector<std::string> arguments) {
  Options options;
  std::set<fs::path> outputs;
  const auto output = [&](std::string& path) {
    return [&](const std::string& value) {
      if (value.empty()) throw std::runtime_error("needs a file's name");
      if (!outputs.insert(fs::weakly_canonical(fs::absolute(value))).second)
        throw std::runtime_error("another report goes to " + value);
      options.prints_report &= value != "-";
      path = value;
    };
  };
  const auto take_root = [&](const std::string& value) {
    if (!fs::exists(value)) throw std::runtime_error(value + " does not exist");
    if (fs::canonical(value) != "/") options.root = fs::canonical(value);
  };
  const auto take_top = [&](const std::string& value) {
    if (!RE2::FullMatch(value, "([1-9][0-9]*)", &options.top))
      throw std::runtime_error("needs a positive number");
  };
  const command_line::Syntax syntax{
      kUsage,
      {{"perfetto", "FILE", "write Chrome's trace events, with a track for each process",
        output(options.perfetto)},
       {"folded", "FILE", "write folded stacks, for flame graphs", output(options.folded)},
       {"coverage", "FILE", "write an lcov tracefile", output(options.coverage)},
       {"html", "FILE", "write one page with a timeline, and each script's time by line",
        output(options.html)},
       {"root", "IMAGE", "read the scripts from this folder, initramfs or tar archive", take_root},
       {"top", "N", "show N rows of each table (default 10)", take_top},
       command_line::version_option("simi-trace")}};
  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end()) {
    options.command.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  const std::vector<std::string> operands = command_line::parse(arguments, syntax);
  if (operands.size() != (options.command.empty() ? 1 : 0))
    throw UsageError("name one record, or a command after --");
  if (options.command.empty()) options.record = operands[0] == "-" ? "/dev/stdin" : operands[0];
  return options;
}

void warn(std::string_view text) { std::cerr << "simi-trace: " << reader::printable(text) << '\n'; }

std::optional<ReportFile> report_file(const std::string& path, const std::string& earlier_report) {
  if (path.empty()) return std::nullopt;
  return ReportFile(path, earlier_report);
}

std::string why_nothing_was_read(const Options& options, const Profile& profile) {
  if (!options.command.empty())
    return options.command[0] + " started no simi that records; run a script as `simi-trace -- simi SCRIPT`";
  std::string text = options.record + " holds no whole record.";
  for (const std::string& sentence : what_is_missing(profile)) text += ' ' + sentence;
  return text;
}

// The scripts. An archive is unpacked for as long as this lives.
class Sources {
 public:
  explicit Sources(const fs::path& image) : root_(image) {
    if (image.empty() || fs::is_directory(image)) return;
    root_ = reader::RootFolder(unpacked_.emplace().path() / "root");
    const std::string unpacker = command_line::find_companion("simi-initramfs", "packaging");
    if (run_command({unpacker, "--unpack", "--", image, root_.top()}, Output::kDropped).status != 0)
      throw std::runtime_error("cannot unpack " + image.native());
  }

  [[nodiscard]] const reader::RootFolder& root() const { return root_; }
  [[nodiscard]] bool is_archive() const { return unpacked_.has_value(); }

 private:
  std::optional<ScratchFolder> unpacked_;
  reader::RootFolder root_;
};

// Its files are checked before anything runs.
class Reports {
 public:
  explicit Reports(const Options& options)
      : options_(options),
        sources_(options.root),
        perfetto_(report_file(options.perfetto, RE2::QuoteMeta(std::string(TraceEvents::kHead)))),
        folded_(report_file(options.folded, R"([/(][^\n]*;[/(][^\n]* \d+\n)")),
        coverage_(report_file(options.coverage, "TN:\nSF:")),
        html_(report_file(options.html, RE2::QuoteMeta(std::string(Page::kHead)))) {
    if (perfetto_) events_.emplace(perfetto_->stream());
  }

  void read(const std::string& path, const std::optional<Record>& end_of_command) {
    Replay replay(profile_, [&](const Span& span) {
      if (events_) events_->add(span);
      if (html_) page_.add(span);
    });
    RecordReader reader([&](const Record& record) {
      replay.add(record);
      if (coverage_) counts_.add(record);
    });
    try {
      reader.read_file(path);
      if (end_of_command) replay.add_end_of_command(*end_of_command);
      replay.finish();
    } catch (const std::length_error& limit) {
      profile_.missing.why_stopped = limit.what();
    }
    profile_.tally = reader.tally();
    if (profile_.tally.whole == 0) throw std::runtime_error(why_nothing_was_read(options_, profile_));
  }

  void write() {
    const reader::RootFolder& root = sources_.root();
    const Summary summary(profile_);
    const std::string report = text_report(profile_, summary, options_.top);
    if (events_) events_->finish(profile_);
    if (folded_) write_folded(profile_, folded_->stream());
    if (coverage_)
      std::ranges::for_each(write_lcov(counts_, root, sources_.is_archive(), coverage_->stream()), warn);
    if (html_) page_.write(profile_, summary, report, root, html_->stream());
    for (std::optional<ReportFile>* file : {&perfetto_, &folded_, &coverage_, &html_}) {
      if (*file) (*file)->publish();
    }
    if (!options_.prints_report) {
      std::ranges::for_each(what_is_missing(profile_), warn);
    } else if (!(std::cout << report).flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
  }

 private:
  const Options& options_;
  Sources sources_;
  std::optional<ReportFile> perfetto_;
  std::optional<ReportFile> folded_;
  std::optional<ReportFile> coverage_;
  std::optional<ReportFile> html_;
  Profile profile_;
  LineCounts counts_;
  std::optional<TraceEvents> events_;
  Page page_;
};

int run(const Options& options) {
  Reports reports(options);
  int status = 0;
  if (options.command.empty()) {
    reports.read(options.record, std::nullopt);
  } else {
    const ScratchFolder folder;
    const fs::path record = folder.path() / "record";
    std::ofstream(record).close();
    setenv("SIMI_TRACE", record.c_str(), 1);
    const Record end = run_command(options.command, Output::kShown);
    status = static_cast<int>(end.status);
    reports.read(record, end);
  }
  reports.write();
  return status;
}

}  // namespace
}  // namespace simi::recorder

int main(int argc, char** argv) {
  using namespace simi::recorder;
  try {
    return run(parse_options({argv + 1, argv + argc}));
  } catch (const UsageError& error) {
    warn(std::string(error.what()) + "; see simi-trace --help");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return kStatusTrouble;
}
