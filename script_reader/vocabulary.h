// The one set of names for commands, options, variables and syntax, and which shells have each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell/syntax/tree.h"

namespace simi::reader {

// kExtension is what ash and simi add to POSIX, and kForeign what only other shells have.
enum class Category : std::uint8_t { kInterpreter, kBuiltin, kConstruct, kExtension, kForeign, kExternal };
inline constexpr std::size_t kCategoryCount = 6;

struct Feature {
  Category category;
  std::string_view name;
};

struct Use {
  Category category;
  std::string name;
  std::size_t offset;
};

bool is_builtin(std::string_view command);
bool is_special_builtin(std::string_view command);  // As POSIX has them.

// Each gives kExtension, kForeign, or nothing for what is in POSIX or in no shell.
std::optional<Category> dialect_of_command(std::string_view command);
std::optional<Category> dialect_of(std::string_view feature);  // Such as "$UID", "read -n" or "trap ERR".

// Whether simi gives this foreign feature a meaning of its own, as ash and dash do, rather than an error.
bool is_silently_different(std::string_view feature);

// Nothing for syntax that is in every script.
std::vector<Feature> features_of(const Command& command, std::string_view script);
std::optional<Feature> feature_of(const WordPart& part);
Feature feature_of(const Redirection& redirection);

}  // namespace simi::reader
