// Folders of evidence: what was about to be run, and what was then seen.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "observer/supervise.h"

namespace simi::observer {

inline constexpr int kEvidenceVersion = 1;

class EvidenceFolder {
 public:
  // Creates the folder and its first record. Throws if that record is there already: evidence is never
  // written over by a later run.
  EvidenceFolder(std::filesystem::path path, std::string_view first_name, nlohmann::json first_record);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // A reader finds the whole file or none of it.
  void write(std::string_view name, std::string_view bytes) const;
  // Adds the version. Bytes that are not UTF-8 become U+FFFD.
  void record(std::string_view name, nlohmann::json record) const;
  void append(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

// Throws if the record is missing, malformed or of a newer version.
[[nodiscard]] nlohmann::json read_record(const std::filesystem::path& file);

[[nodiscard]] nlohmann::json as_json(const std::optional<Exit>& exit);
[[nodiscard]] nlohmann::json as_json(const std::optional<liveness::Diagnosis>& diagnosis);

// The evidence of one supervised command: opening.json before, and result.json, stdout.bin and stderr.bin
// after. The environment is left out, since it may hold secrets.
[[nodiscard]] EvidenceFolder open_evidence(const std::filesystem::path& folder, const Command& command);
void close_evidence(const EvidenceFolder& folder, const Observation& seen);
void close_evidence(const EvidenceFolder& folder, const std::exception& failure);

// Both at once, for a caller that wants evidence only after a failure.
void write_evidence(const std::filesystem::path& folder, const Command& command, const Observation& seen);

}  // namespace simi::observer
