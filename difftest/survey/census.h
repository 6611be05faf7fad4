// The tables of `survey`: how many scripts use each name, and which of them simi cannot parse.
#pragma once

#include <array>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "script_reader/search.h"
#include "script_reader/usage.h"

namespace simi::difftest::survey {

// All text in here is printable.
class Census {
 public:
  // `functions` are those of all the scripts.
  void add(const reader::FoundScript& script, const reader::Usage& usage,
           const std::set<std::string>& functions);

  [[nodiscard]] std::size_t failures() const { return failures_.size(); }
  void print_tables_and_failures() const;
  void add_failures_to(nlohmann::ordered_json& report) const;
  void add_tables_to(nlohmann::ordered_json& report) const;

 private:
  struct Tally {
    std::size_t uses = 0;
    std::size_t scripts = 0;
    std::string example;  // One of those scripts.
  };
  struct Failure {
    std::string script;
    std::uint32_t line;  // Zero if it could not be read.
    std::string message;
  };

  std::array<std::map<std::string, Tally>, reader::kCategoryCount> tallies_;
  std::vector<Failure> failures_;
};

}  // namespace simi::difftest::survey
