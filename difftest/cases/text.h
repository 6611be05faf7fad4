// Bytes as text: reading and writing files, shell quoting, and making any bytes safe to print.
// Failures throw, with a message that is fit to show.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "script_reader/printable.h"

namespace simi::difftest {

// Refuses a file of more than 64 MiB.
std::string read_file(const std::filesystem::path& file);
// At most the first `limit` bytes.
std::string read_head(const std::filesystem::path& file, std::size_t limit);
void write_file(const std::filesystem::path& file, std::string_view content);

// The lines of a file that a person wrote: without byte-order mark and line ends, LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);
std::string_view trim(std::string_view text);

// Removes the first shell word from `text` and gives it without its quotes. Nothing is expanded.
std::string take_word(std::string_view& text);
std::vector<std::string> split_words(std::string_view text);

// One word for a shell, or for split_words, on one line; quoted only if it needs to be.
std::string quote_word(std::string_view word);
std::string quote_words(const std::vector<std::string>& words);

using reader::printable;

// Sixteen hexadecimal digits that are the same on every machine. They tell texts apart, and guard nothing.
std::string checksum_of(std::string_view text);

// Such as "1 case" or "3 cases".
std::string counted(std::size_t count, std::string_view noun);

// A whole number from `least` to `most`; `what` names it in the message.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t least,
                           std::int64_t most, int base = 10);

// A timeout in seconds, such as 0.5 or 30.
std::chrono::milliseconds parse_seconds(std::string_view text);

// Refuses a file whose format, named by `what`, has a version that this program does not know.
void check_version(std::string_view what, std::string_view version);

}  // namespace simi::difftest
