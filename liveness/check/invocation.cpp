#include "liveness/check/invocation.h"

#include <algorithm>
#include <utility>

#include "shell/syntax/script.h"

namespace simi::liveness {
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
  std::string text;
  for (const WordPart& part : word.parts()) {
    if (part.kind != PartKind::kLiteral) break;
    text += part.text();
  }
  return text;
}

std::string program_name(const Word& word) {
  std::string name;
  bool known = true;
  for (const WordPart& part : word.parts()) {
    if (part.kind != PartKind::kLiteral) {
      known = false;
    } else if (const std::size_t slash = part.text().rfind('/'); slash != std::string_view::npos) {
      name = part.text().substr(slash + 1);
      known = true;
    } else {
      name += part.text();
    }
  }
  return known ? name : "";
}

bool is_option(const Word& word) { return literal_prefix(word).starts_with('-'); }

bool ends_options(const Word& word) { return constant_text(word) == "--"; }

// Takes one word of options from `words`, and the next too if it is a value.
void take_option(std::span<const Word>& words, const OptionSyntax& syntax, std::vector<Option>& options) {
  const std::string text = literal_prefix(words.front());
  const bool is_whole = !words.front().has_expansion;
  words = words.subspan(1);
  const auto take_value = [&](Option& option, std::size_t start) {
    const bool is_attached = !is_whole || start < text.size() || text[start - 1] == '=';
    if (!is_attached && words.empty()) return;
    option.value_start = is_attached ? text.substr(start) : literal_prefix(words.front());
    if (is_attached ? is_whole : !words.front().has_expansion) option.value = option.value_start;
    if (!is_attached) words = words.subspan(1);
  };
  if (text.starts_with("--")) {
    const std::size_t equals = text.find('=');
    Option& option = options.emplace_back(Option{text.substr(0, equals)});
    if (equals != std::string::npos) {
      take_value(option, equals + 1);
    } else if (is_listed(syntax.names, text)) {
      take_value(option, text.size());
    }
    return;
  }
  for (std::size_t i = 1; i < text.size(); ++i) {
    options.push_back({{'-', text[i]}});
    if (syntax.letters.find(text[i]) == std::string_view::npos) continue;
    take_value(options.back(), i + 1);
    return;
  }
}

// Leaves `call.words` at the command that the wrapper runs, or empty.
void unwrap(const Wrapper& wrapper, Invocation& call) {
  std::span<const Word> words = std::exchange(call.words, {}).subspan(1);
  std::vector<Option> options;
  while (!words.empty() && is_option(words.front())) take_option(words, wrapper.options, options);
  const auto is_inert = [&](const Option& option) { return is_listed(wrapper.inert, option.spelling); };
  if (std::ranges::any_of(options, is_inert) || words.size() <= wrapper.operands) return;
  if (wrapper.name == "timeout" && !is_zero(constant_text(words.front()))) call.under_timeout = true;
  words = words.subspan(wrapper.operands);
  while (!words.empty() && literal_prefix(words.front()).find('=') != std::string::npos)
    words = words.subspan(1);
  call.words = words;
}

}  // namespace

bool is_listed(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    const std::string_view first = list.substr(0, list.find(' '));
    if (first == word) return true;
    list.remove_prefix(std::min(first.size() + 1, list.size()));
  }
  return false;
}

std::vector<Option> read_options(std::span<const Word> arguments, const OptionSyntax& syntax) {
  std::vector<Option> options;
  std::size_t operands = 0;
  while (!arguments.empty() && !ends_options(arguments.front()) && operands < syntax.last_operand) {
    if (is_option(arguments.front())) {
      take_option(arguments, syntax, options);
    } else {
      operands += arguments.front().may_split ? 0 : 1;  // $options may be no operand.
      arguments = arguments.subspan(1);
    }
  }
  return options;
}

bool is_zero(const std::optional<std::string>& time) {
  return time && time->find_first_not_of("0.smhd") == std::string::npos;
}

Invocation find_invocation(const SimpleCommand& command, std::string_view wanted) {
  Invocation call{.words = command.words()};
  while (!call.words.empty()) {
    std::string name = program_name(call.words.front());
    const Wrapper* wrapper = std::ranges::find(kWrappers, name, &Wrapper::name);
    if (wrapper == std::end(kWrappers) || name == wanted) {
      call.program = std::move(name);
      break;
    }
    unwrap(*wrapper, call);
  }
  return call;
}

}  // namespace simi::liveness
