#include "script_reader/invocation.h"

#include <algorithm>

#include "shell/syntax/script.h"

namespace simi::reader {
namespace {

// A program that runs the command in its arguments.
struct Wrapper {
  std::string_view name;
  OptionSyntax options;
  std::size_t operands = 0;  // Those before the command.
  std::string_view inert;    // With one of these options it runs nothing.
};

constexpr Wrapper kWrappers[] = {
    {"builtin"},
    {"busybox"},
    {"chroot", {"", "--groups --userspec"}, 1},
    {"command", {}, 0, "-v -V"},
    {"doas", {"aCu"}, 0, "-C"},
    {"env", {"aCu", "--argv0 --chdir --unset"}},
    {"exec", {"a"}},
    {"flock", {"Ew", "--conflict-exit-code --timeout --wait"}, 1},
    {"ionice", {"cn", "--class --classdata"}},
    {"nice", {"n", "--adjustment"}},
    {"nohup"},
    {"setsid"},
    {"stdbuf", {"eio", "--error --input --output"}},
    {"sudo",
     {"CDghpRrTtUu",
      "--chdir --chroot --close-from --command-timeout --group --host --other-user --prompt --role --type "
      "--user"},
     0,
     "-e -l --edit --list"},
    {"time", {"fo", "--format --output"}},
    {"timeout", {"ks", "--kill-after --signal"}, 1},
    {"xargs", {"adEILnPs", "--arg-file --delimiter --max-args --max-chars --max-procs"}},
};

// The text before the first expansion.
std::string literal_prefix(const Word& word) {
  const std::string text = skeleton_of(word, '\0');
  return text.substr(0, text.find('\0'));
}

bool is_option(const Word& word, const OptionSyntax& syntax) {
  const std::string text = literal_prefix(word);
  return text.find_first_of(syntax.signs) == 0 && (text.size() > 1 || word.has_expansion);
}

// Takes one word of options from `words`, and the next too if it is a value.
void take_option(Words& words, const OptionSyntax& syntax, std::vector<Option>& options) {
  const Word* word = &words.front();
  const std::string text = literal_prefix(*word);
  words = words.subspan(1);
  std::size_t value = 0;  // Where in the word it begins, if the last option takes one.
  if (text.starts_with("--")) {
    options.push_back({.spelling = text.substr(0, text.find('=')), .word = word});
    value = is_listed(syntax.names, text) ? text.size() : text.find('=') + 1;
  }
  for (std::size_t at = 1; at < text.size() && text[1] != '-' && value == 0; ++at) {
    options.push_back({.spelling = {'-', text[at]}, .word = word});
    if (syntax.letters.find(text[at]) != std::string_view::npos) value = at + 1;
  }
  const bool is_attached = word->has_expansion || value < text.size() || text.ends_with('=');
  if (value == 0 || (!is_attached && words.empty())) return;
  Option& option = options.back();
  option.value_word = is_attached ? word : &words.front();
  option.value_start = is_attached ? text.substr(value) : literal_prefix(words.front());
  if (!option.value_word->has_expansion) option.value = option.value_start;
  if (!is_attached) words = words.subspan(1);
}

}  // namespace

bool Arguments::has(std::string_view spelling) const {
  return std::ranges::count(options, spelling, &Option::spelling) > 0;
}

Arguments read_arguments(Words arguments, const OptionSyntax& syntax) {
  Arguments read;
  for (std::size_t operands = 0; !arguments.empty();) {
    if (operands < syntax.last_operand && text_of(arguments.front()) == "--") {
      operands = syntax.last_operand;
    } else if (operands < syntax.last_operand && is_option(arguments.front(), syntax)) {
      take_option(arguments, syntax, read.options);
      continue;
    } else {
      // $options may be no operand.
      operands += operands < syntax.last_operand && !arguments.front().may_split ? 1 : 0;
      read.operands.push_back(&arguments.front());
    }
    arguments = arguments.subspan(1);
  }
  return read;
}

Arguments read_builtin_arguments(Words command) {
  const std::string name = text_of(command.front());
  Words words = command.subspan(1);
  if (name == "read") return read_arguments(words, {"dinNptu"});
  if (name == "set") return read_arguments(words, {"o", "", 1, "-+"});
  if (!is_listed("echo kill [ [[ test", name))
    return read_arguments(words, {name == "exec" ? "a" : name == "printf" ? "v" : "", "", 1});
  // To these, a word that they do not know as options is an operand.
  const auto is_known = [&](const std::string& text) {
    if (name == "kill") return is_listed("-l -n -s", text);
    return name == "echo" && text.size() > 1 && text[0] == '-' &&
           text.find_first_not_of("neE", 1) == std::string::npos;
  };
  Arguments read;
  while (!words.empty() && is_known(text_of(words.front()))) take_option(words, {}, read.options);
  for (const Word& word : words) read.operands.push_back(&word);
  return read;
}

std::string text_of(const Word& word) { return constant_text(word).value_or(""); }

std::string skeleton_of(const Word& word, char mark) {
  std::string text;
  for (const WordPart& part : word.parts())
    text += part.kind == PartKind::kLiteral ? std::string_view(part.text()) : std::string_view(&mark, 1);
  return text;
}

std::string program_name(const Word& word) {
  const std::string name(last_name(skeleton_of(word, '\0')));
  return name.find('\0') == std::string::npos ? name : "";
}

Words wrapped_command(Words command) {
  const Wrapper* wrapper = std::ranges::find(kWrappers, program_name(command.front()), &Wrapper::name);
  if (wrapper == std::end(kWrappers)) return {};
  Words words = command.subspan(1);
  std::vector<Option> options;
  while (!words.empty() && literal_prefix(words.front()).starts_with('-'))
    take_option(words, wrapper->options, options);
  const auto is_inert = [&](const Option& option) { return is_listed(wrapper->inert, option.spelling); };
  if (std::ranges::any_of(options, is_inert) || words.size() <= wrapper->operands) return {};
  const auto sets_variable = [](const Word& word) { return has(literal_prefix(word), "="); };
  return {std::ranges::find_if_not(words.subspan(wrapper->operands), sets_variable), words.end()};
}

Words code_given_to(Words command) {
  const std::string name = text_of(command.front());
  if (name == "eval") return command.subspan(1);
  const bool is_shell = last_name(name) == "sh";
  if (name != "trap" && !is_shell) return {};
  const Arguments arguments = read_arguments(command.subspan(1), {"o", "", 1});
  const bool has_code = is_shell ? arguments.has("-c") && !arguments.operands.empty()
                                 : arguments.options.empty() && arguments.operands.size() > 1 &&
                                       text_of(*arguments.operands[0]) != "-";
  return has_code ? Words(arguments.operands[0], 1) : Words();
}

bool is_zero(const std::optional<std::string>& time) {
  return time && time->find_first_not_of("0.smhd") == std::string::npos;
}

Invocation find_invocation(const SimpleCommand& command, std::string_view wanted) {
  bool under_timeout = false;
  for (Words words = command.words(); !words.empty();) {
    const std::string name = program_name(words.front());
    if (name == wanted || std::ranges::count(kWrappers, name, &Wrapper::name) == 0)
      return {name, words, under_timeout};
    words = wrapped_command(words);
    // The time stands right before the command.
    under_timeout |= name == "timeout" && !words.empty() && !is_zero(constant_text(*(words.data() - 1)));
  }
  return {};
}

}  // namespace simi::reader
