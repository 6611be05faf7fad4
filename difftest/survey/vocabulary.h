// The names by which the survey reports commands, options, variables and syntax.
#pragma once

#include <optional>
#include <string_view>

#include "difftest/survey/usage.h"
#include "shell/syntax/tree.h"

namespace simi::difftest {

struct Feature {
  Category category;
  std::string_view name;
};

// Whether a list separated by spaces holds `name`.
bool is_among(std::string_view name, std::string_view names);

bool is_builtin(std::string_view command);

// kExtension for a built-in or variable that ash adds to POSIX, kForeign for one that only other shells have.
std::optional<Category> dialect_of_command(std::string_view command);
std::optional<Category> dialect_of_variable(std::string_view variable);
std::optional<Category> dialect_of_option(std::string_view command, char option);
// A name after `set -o` that only other shells know.
bool is_foreign_shell_option(std::string_view name);

// The category of an operand that not every shell's command knows, such as `==` to `test`.
std::optional<Category> dialect_of_operand(std::string_view command, std::string_view operand);

// Nothing for syntax that is in every script.
std::optional<Feature> feature_of(const Command& command);
std::optional<Feature> feature_of(const WordPart& part);
Feature feature_of(const Redirection& redirection);

}  // namespace simi::difftest
