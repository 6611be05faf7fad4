#include "difftest/sandbox/shell_spec.h"

#include <filesystem>
#include <stdexcept>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {

ShellSpec parse_shell_spec(std::string_view text) {
  const bool named = Pattern(R"(\A[^\s/'"=]*=)").found_in(text);
  const std::string_view command = named ? text.substr(text.find('=') + 1) : text;
  ShellSpec shell;
  // A path with a space in it needs no second level of quotes.
  std::error_code error;
  const bool is_path =
      command.find('/') != std::string_view::npos && std::filesystem::is_regular_file(command, error);
  shell.command = is_path ? std::vector{std::string(command)} : split_words(command);
  if (shell.command.empty()) throw std::runtime_error("the command is missing from NAME=COMMAND");
  shell.name =
      named ? text.substr(0, text.find('=')) : std::filesystem::path(shell.command[0]).filename().native();
  if (shell.name.starts_with('.') || printable(shell.name) != shell.name ||
      !Pattern(R"(\A[^\s/=]+\z)").found_in(shell.name)) {
    throw std::runtime_error("'" + shell.name +
                             "' cannot be a shell's name; write NAME=COMMAND with one word as NAME");
  }
  return shell;
}

}  // namespace simi::difftest
