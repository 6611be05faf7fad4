// The only file that includes CLI11, which is slow to compile.
#include "command_line/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace simi::command_line {
namespace {

// CLI11 reads `--json=` as `--json`, and would take the next word for the file to write. So such words, and
// those that give a flag a value, reach it with this mark at their end. No real argument can hold one.
constexpr char kMark = '\0';

std::string marked(const std::string& word) {
  return word.starts_with("--") && word.find('=') != std::string::npos ? word + kMark : word;
}

std::string unmarked(const std::string& word) { return word.substr(0, word.find(kMark)); }

[[noreturn]] void print_and_exit(const std::string& text) {
  fmt::print("{}", text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  std::exit(0);
}

std::string help_text(const std::string& usage, const std::vector<Option>& options) {
  std::string text = usage.substr(0, usage.find_last_not_of('\n') + 1) + "\n\nOptions:\n";
  for (const Option& option : options)
    text += fmt::format("  --{:<27} {}\n", option.name + ' ' + option.argument, option.help);
  return text;
}

class Parser {
 public:
  explicit Parser(const Syntax& syntax) : syntax_(syntax), options_(syntax.options) {
    options_.push_back({"help", "", "show this text", [this](auto&) {
                          operands();  // An unknown option before it is still a mistake.
                          print_and_exit(help_text(syntax_.usage, options_));
                        }});
    app_.set_help_flag();
    app_.allow_extras()->prefix_command(syntax.ends_at_operand);
    for (const Option& option : options_) add(option);
  }

  std::vector<std::string> parse(const std::vector<std::string>& arguments) {
    std::vector<std::string> stack(arguments.size());
    std::ranges::transform(arguments, stack.rbegin(), marked);
    try {
      app_.parse(stack);
    } catch (const CLI::ArgumentMismatch&) {
      operands();
      throw UsageError(app_.get_option(arguments.back())->get_name() + " needs a value");
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    return operands();
  }

 private:
  void add(const Option& option) {
    const auto take = [&option](const CLI::results_t& values) {
      apply(option, values.back());
      return true;
    };
    // A flag is an option that expects no value.
    app_.add_option(spellings(option), take, "")
        ->expected(option.argument.empty() ? 0 : 1)
        ->trigger_on_parse();
  }

  static void apply(const Option& option, const std::string& value) {
    const bool is_flag = option.argument.empty();
    if (is_flag && value.ends_with(kMark)) throw UsageError(fmt::format("--{} takes no value", option.name));
    try {
      option.apply(is_flag ? "" : unmarked(value));
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw UsageError(fmt::format("--{}: {}", option.name, error.what()));
    }
  }

  // CLI11 knows no abbreviations, so each becomes a name of its own.
  [[nodiscard]] std::string spellings(const Option& option) const {
    std::string names = (option.name == "help" ? "-h,--" : "--") + option.name;
    for (std::size_t size = 1; size < option.name.size(); ++size) {
      const std::string start = option.name.substr(0, size);
      const auto contends = [&](const Option& other) {
        const bool yields = is_older(option) && !is_older(other) && other.name != start;
        return &other != &option && other.name.starts_with(start) && !yields;
      };
      if (std::ranges::none_of(options_, contends)) names += ",--" + start;
    }
    return names;
  }

  [[nodiscard]] bool is_older(const Option& option) const {
    return option.name == "help" || std::ranges::count(syntax_.older_names, option.name) > 0;
  }

  // The words that no option has taken so far. Throws if one of them is meant as an option.
  std::vector<std::string> operands() const {
    std::vector<std::string> words;
    bool options_ended = false;
    for (const std::string& word : app_.remaining()) {
      if (options_ended || word.size() < 2 || word[0] != '-') {
        words.push_back(unmarked(word));
        options_ended |= syntax_.ends_at_operand;
      } else if (word == "--") {
        options_ended = true;
      } else {
        throw UsageError(complaint(unmarked(word)));
      }
    }
    return words;
  }

  [[nodiscard]] std::string complaint(const std::string& word) const {
    std::string fitting;
    for (const Option& option : options_) {
      if (("--" + option.name).starts_with(word.substr(0, word.find('='))))
        fitting += (fitting.empty() ? "--" : ", --") + option.name;
    }
    return fitting.empty() ? "unknown option " + word : fmt::format("{} is ambiguous: {}", word, fitting);
  }

  const Syntax& syntax_;
  std::vector<Option> options_;
  CLI::App app_;
};

}  // namespace

std::vector<std::string> parse(const std::vector<std::string>& arguments, const Syntax& syntax) {
  return Parser(syntax).parse(arguments);
}

Option version_option(const std::string& program) {
  return {"version", "", "show the version",
          [program](auto&) { print_and_exit(program + " " SIMI_VERSION "\n"); }};
}

}  // namespace simi::command_line
