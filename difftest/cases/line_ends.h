// The line ends of other systems, in files that people wrote.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace simi::difftest {

inline constexpr std::string_view kCrlf = "\r\n";

// Like read_file, but refuses a file whose lines end in a bare carriage return. That would be read as one
// line, and most often as one comment.
std::string read_text(const std::filesystem::path& file);

}  // namespace simi::difftest
