// `simi-difftest boot`: boots an image and its successor under qemu, and compares the two boots.
#include <fmt/format.h>
#include <re2/re2.h>

#include "difftest/boot/shells_used.h"
#include "difftest/boot/trial.h"
#include "difftest/cases/text.h"
#include "difftest/cli/campaign.h"
#include "difftest/cli/locations.h"
#include "difftest/cli/provenance.h"
#include "difftest/cli/registry.h"
#include "difftest/report/evidence.h"
#include "difftest/report/reports.h"
#include "recorder/files.h"
#include "script_reader/programs.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;
using Value = const std::string&;

constexpr const char* kUsage = R"(Usage: simi-difftest boot --kernel FILE [OPTION...] OLD [NEW]

Boots OLD and NEW under qemu, and compares how the boots end, their consoles, and the files and mounts that they
leave. Each is an initramfs or a root folder. Without NEW, it is what simi-initramfs makes of OLD. The machine
has no network, and never writes to a disk.

Exit status: 0 if they agree and simi ran the scripts; 2 if the lab itself failed; otherwise 1.

Examples:
  simi-difftest boot --kernel /boot/vmlinuz --disk root.img /boot/initrd.img
  simi-difftest boot --kernel bzImage --html report.html rootfs.cpio.gz rootfs-simi.cpio.gz
  simi-difftest boot --kernel zImage --shell simi-armv7 --until 'Welcome to' rootfs/)";

struct Request {
  std::vector<std::string> repeated;  // The options that a second run needs.
  std::vector<std::string> images;
  MachineOptions machine;
  BootRules rules;
  LabOptions lab;
  ReportOptions reports;
  std::string shell;
  std::string evidence;
  std::string logs;
  std::string record;
};

// The expression may hold a `=`, so the last one counts; a key is written \x3d.
Answer parse_answer(Value text) {
  const std::size_t mark = text.rfind('=');
  if (mark == std::string::npos || mark == 0) throw std::runtime_error("write REGEX=KEYS");
  std::string keys = text.substr(mark + 1);
  Pattern("'", R"(\\')").replace_in(keys);
  return {Pattern(text.substr(0, mark)), split_words("$'" + keys + "'").at(0)};
}

Request parse_request(const std::vector<std::string>& arguments) {
  Request request;
  MachineOptions& machine = request.machine;
  Dialogue& dialogue = request.rules.dialogue;
  const auto store = [](std::string& text) { return [&](Value value) { text = value; }; };
  std::vector<Option> options = {
      {"kernel", "FILE", "a Linux kernel for x86-64, aarch64 or armv7", store(machine.kernel)},
      {"disk", "FILE", "a disk image for both boots, raw or qcow2", store(machine.disk)},
      {"new-disk", "FILE", "another one for NEW", store(machine.new_disk)},
      {"cmdline", "TEXT", "for the kernel; the console, and root= for a disk, are added",
       store(machine.command_line)},
      {"until", "REGEX", "the line at which a boot has arrived (a login or shell prompt)",
       [&](Value value) { dialogue.until.emplace(value); }},
      {"answer", "REGEX=KEYS", "type KEYS, with \\r for Enter, at this prompt; repeatable, in order",
       [&](Value value) { dialogue.answers.push_back(parse_answer(value)); }},
      {"timeout", "SECONDS", "for one boot (300)",
       [&](Value value) { request.rules.timeout = parse_seconds(value); }},
      {"shell", "FILE", "the static simi that is put in where there is no NEW", store(request.shell)},
      {"qemu-args", "TEXT", "further arguments for qemu; repeatable", [&](Value value) {
         std::ranges::move(split_words(value), std::back_inserter(machine.qemu_arguments));
       }}};
  add_comparing_options(options, request.lab);
  // Three boots on two cores end sooner side by side than in two rounds.
  request.lab.jobs += request.lab.jobs == 2;
  // The further options write files, which a second run should not replace.
  watch_options(options, [&](Value name, Value value) {
    request.repeated.insert(request.repeated.end(), {"--" + name, value});
  });
  options.insert(
      options.end(),
      {{"logs", "DIR", "keep both consoles as they came, as old.log and new.log", store(request.logs)},
       {"record", "FILE", "keep the flight record of a further boot of NEW, for simi-trace",
        store(request.record)},
       {"evidence", "DIR", "unless they pass, keep the consoles and files as compared",
        store(request.evidence)}});
  add_report_options(options, request.reports);
  request.images = parse_options(arguments, kUsage, options);
  if (machine.kernel.empty()) throw UsageError("--kernel is needed");
  if (request.images.empty() || request.images.size() > 2) throw UsageError("name OLD, and perhaps NEW");
  if (!machine.new_disk.empty() && machine.disk.empty()) throw UsageError("--new-disk needs --disk, for OLD");
  if (!request.shell.empty() && request.images.size() == 2) throw UsageError("--shell is for making a NEW");
  return request;
}

ShellLabel label_of(const BootImage& image, bool with_hash) {
  static const RE2 kVersion(R"((BusyBox v\d[ -~]*|simi \d+\.\d+\.\d+\S*))", RE2::Latin1);
  ShellLabel label{"sh", "the /bin/sh of " + printable(image.title())};
  const std::string program = image.contents().root().content_of("/bin/sh");
  if (program.empty()) return label;
  label.name = reader::shell_in(program).empty() ? image.contents().shell_name() : reader::shell_in(program);
  if (with_hash) label.sha256 = sha256_of(image.contents().root().on_machine("/bin/sh"));
  RE2::PartialMatch(program, kVersion, &label.version);
  return label;
}

std::string subject_of(const Request& request) {
  const auto named = [](const std::string& path) {
    return fs::is_regular_file(path) ? fmt::format("{} (SHA-256 {})", path, sha256_of(path)) : path;
  };
  const MachineOptions& machine = request.machine;
  std::string text =
      fmt::format("the boot of {} and of {}, on the kernel {}", named(request.images[0]),
                  request.images.size() > 1 ? named(request.images[1]) : "what simi-initramfs makes of it",
                  named(machine.kernel));
  if (!machine.disk.empty()) text += ", with the disk " + machine.disk;
  if (!machine.new_disk.empty()) text += ", for NEW " + machine.new_disk;
  return printable(text);
}

BootMeasures measures_of(const BootImage& image, const Boot& boot) {
  BootMeasures measures{image.raw_bytes(), image.packed_bytes()};
  if (boot.has_arrived && !boot.guest.ending.empty()) {
    measures.processes = boot.guest.processes;
    measures.seconds = static_cast<double>(boot.guest.microseconds) / 1e6;
  }
  return measures;
}

RunInfo describe_run(const Request& request, const Machine& machine, const BootTrial& trial) {
  const bool shows_hashes = request.reports.shows_provenance();
  RunInfo run{label_of(machine.image(Which::kOld), shows_hashes),
              {label_of(machine.image(Which::kNew), shows_hashes)}};
  run.candidates[0].name = "simi";
  if (run.control.name == "simi") run.control.name = "old-simi";
  run.total = 1;
  run.date = today();
  if (shows_hashes) run.subject = subject_of(request);
  run.options = {{"--cmdline", printable(machine.command_line())}};
  const Boot& old_boot = trial.first(Which::kOld);
  const Boot& new_boot = trial.first(Which::kNew);
  run.measures = {measures_of(machine.image(Which::kOld), old_boot),
                  measures_of(machine.image(Which::kNew), new_boot)};
  run.notes.push_back(
      printable(fmt::format("OLD ended in {}, and NEW in {}", old_boot.ending(), new_boot.ending())));
  if (!new_boot.guest.ending.empty())
    std::ranges::move(ShellsUsed(new_boot.guest.starts).notes(), std::back_inserter(run.notes));
  if (!trial.recording()) return run;
  const Boot& recorded = *trial.recorded_boot();
  if (recorded.end != new_boot.end)
    run.notes.push_back(printable("the recorded boot ended in " + recorded.ending()));
  if (recorded.guest.record.empty()) {
    run.notes.emplace_back("the flight recorder left no record");
  } else if (!request.reports.html.empty()) {
    run.timeline = trial.recording()->page();
  }
  if (request.reports.needs_coverage() || !run.timeline.empty()) run.measured = "simi";
  return run;
}

std::string reproducing_command(const Request& request) {
  std::vector<std::string> words{own_command(), "boot"};
  words.insert(words.end(), request.repeated.begin(), request.repeated.end());
  for (Value image : request.images) words.push_back(image.starts_with('-') ? "./" + image : image);
  return quote_words(words);
}

int boot_main(const std::vector<std::string>& arguments) {
  const Request request = parse_request(arguments);
  // A mistake is told before the wait for the boots.
  request.reports.check();
  check_machine(request.machine);
  std::optional<recorder::ReportFile> record;
  if (!request.record.empty()) record.emplace(request.record, "@simi1 ");
  if (!request.logs.empty()) fs::create_directories(request.logs);

  const TemporaryFolder scratch;
  const fs::path folder = scratch.path;
  const BootImage old_image(request.images[0], request.images[0], folder / "old.cpio");
  const bool has_new = request.images.size() > 1;
  if (!has_new) old_image.swap_into(folder / "swapped", request.shell.empty() ? find_simi() : request.shell);
  const BootImage new_image(has_new ? fs::path(request.images[1]) : folder / "swapped",
                            has_new ? request.images[1] : request.images[0] + " with simi",
                            folder / "new.cpio");
  const Machine machine(request.machine, old_image, new_image, folder);
  if (!request.evidence.empty()) start_evidence(request.evidence);

  BootTrial trial(machine, request.rules, request.lab,
                  record || request.reports.needs_coverage() || !request.reports.html.empty());
  const Comparison comparison = trial.run();
  if (!request.logs.empty()) {
    write_file(fs::path(request.logs) / "old.log", trial.first(Which::kOld).raw_console);
    write_file(fs::path(request.logs) / "new.log", trial.first(Which::kNew).raw_console);
  }
  if (record) {
    record->stream() << trial.recorded_boot()->guest.record;
    record->publish();
  }

  const RunInfo run = describe_run(request, machine, trial);
  CaseRecord result{0,
                    printable(request.images[0]),
                    false,
                    trial.first(Which::kOld).has_arrived ? 0 : 1,
                    {Cell{comparison.judgements[0]}}};
  if (!result.cells[0].is_clean()) result.cells[0].reproduce = reproducing_command(request);
  if (!request.evidence.empty())
    write_evidence(request.evidence, run, {request.images[0], {reproducing_command(request) + '\n'}},
                   comparison, result);
  Reports reports(run, request.reports);
  reports.add(result);
  return reports.finish(run.measured.empty() ? Coverage() : trial.recording()->coverage(), std::nullopt);
}

const Registered<Subcommand> kBoot({"boot", "boot an image with and without simi under qemu, and compare",
                                    boot_main});

}  // namespace
}  // namespace simi::difftest
