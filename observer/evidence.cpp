#include "observer/evidence.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace simi::observer {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

void write_file(const fs::path& path, int flags, std::string_view bytes) {
  const std::string what = "cannot write " + path.string();
  const Fd file(check(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666), what));
  while (!bytes.empty()) bytes.remove_prefix(check(write(file.get(), bytes.data(), bytes.size()), what));
}

std::string versioned(json record) {
  record["version"] = kEvidenceVersion;
  return record.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

json as_json(const std::vector<liveness::Process>& processes) {
  json list = json::array();
  for (const liveness::Process& process : processes) {
    list.push_back({{"pid", process.pid},
                    {"name", process.name},
                    {"state", std::string(1, process.state)},
                    {"waiting_in", process.waiting_in}});
  }
  return list;
}

json as_json(const Output& output) { return {{"bytes", output.total}, {"truncated", output.truncated()}}; }

}  // namespace

EvidenceFolder::EvidenceFolder(fs::path path, std::string_view first_name, json first_record)
    : path_(std::move(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot create " + path_.string());
  if (fs::exists(path_ / first_name)) {
    throw std::runtime_error(path_.string() + " holds the evidence of an earlier run; name a new folder");
  }
  write_file(path_ / first_name, O_EXCL, versioned(std::move(first_record)));
}

void EvidenceFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path draft = path_ / fmt::format(".{}.part", name);
  write_file(draft, O_TRUNC, bytes);
  fs::rename(draft, path_ / name);
}

void EvidenceFolder::record(std::string_view name, json record) const {
  write(name, versioned(std::move(record)));
}

void EvidenceFolder::append(std::string_view name, std::string_view bytes) const {
  write_file(path_ / name, O_APPEND, bytes);
}

json read_record(const fs::path& file) {
  json record = json::parse(std::ifstream(file), nullptr, false);
  if (!record.contains("version")) throw std::runtime_error(file.string() + " is missing or is not a record");
  if (record["version"] != kEvidenceVersion) {
    throw std::runtime_error(fmt::format("{} has version {}; this program reads version {}", file.string(),
                                         record["version"].dump(), kEvidenceVersion));
  }
  return record;
}

json as_json(const std::optional<Exit>& exit) {
  if (!exit) return nullptr;
  return {{exit->is_signal() ? "signal" : "code", exit->number}};
}

json as_json(const std::optional<liveness::Diagnosis>& diagnosis) {
  if (!diagnosis) return nullptr;
  return {{"condition", name(diagnosis->condition)},
          {"processes", as_json(diagnosis->processes)},
          {"unread_bytes", diagnosis->unread_bytes}};
}

EvidenceFolder open_evidence(const fs::path& folder, const Command& command) {
  const std::string directory = command.directory.empty() ? fs::current_path().string() : command.directory;
  return {folder, "opening.json", {{"command", command.argv}, {"directory", directory}}};
}

void close_evidence(const EvidenceFolder& folder, const Observation& seen) {
  folder.write("stdout.bin", seen.out.bytes);
  folder.write("stderr.bin", seen.err.bytes);
  folder.record("result.json", {{"ending", name(seen.ending)},
                                {"exit", as_json(seen.exit)},
                                {"probe", as_json(seen.diagnosis)},
                                {"leftovers", as_json(seen.leftovers)},
                                {"all_ended", seen.all_ended},
                                {"stdout", as_json(seen.out)},
                                {"stderr", as_json(seen.err)},
                                {"output_complete", seen.output_complete},
                                {"seconds", std::chrono::duration<double>(seen.elapsed).count()},
                                {"external_effects", "not attested"}});
}

void close_evidence(const EvidenceFolder& folder, const std::exception& failure) {
  folder.record("result.json", {{"ending", "failed"}, {"error", failure.what()}});
}

void write_evidence(const fs::path& folder, const Command& command, const Observation& seen) {
  close_evidence(open_evidence(folder, command), seen);
}

}  // namespace simi::observer
