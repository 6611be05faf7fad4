// How a word is written, which the syntax tree does not keep: its quotes, and where its expansions begin.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.h"

namespace simi::reader {

// What stands around a word, and so decides which characters quote.
enum class Surroundings : std::uint8_t { kNone, kDoubleQuotes, kHereDocument };

struct Spelling {
  static constexpr char kQuoted = '\1';
  static constexpr char kExpansion = '\2';

  struct DollarForm {
    char second;  // The ' " or [ after a dollar sign that is not quoted away.
    std::uint32_t offset;
  };

  std::string shape;  // The unquoted characters, with one of the two marks for each other thing.
  std::vector<std::uint32_t> shape_offsets;
  std::vector<std::uint32_t> part_offsets;  // For each part of the word; exact for the expansions.
  std::vector<DollarForm> dollar_forms;
};

// `source` is the text that the word was parsed from. Words inside its expansions are left out.
Spelling spelling_of(const Word& word, std::string_view source, Surroundings surroundings);

}  // namespace simi::reader
