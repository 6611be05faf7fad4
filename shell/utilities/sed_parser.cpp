#include <numeric>

#include "shell/base/text.h"
#include "shell/utilities/run.h"
#include "shell/utilities/sed_script.h"

namespace simi::utilities {
namespace {

constexpr size_t kMostCommands = 200;

class SedParser {
 public:
  SedParser(std::string_view text, RegexDialect dialect, SedScript& script)
      : rest_(text), dialect_(dialect), script_(script) {}

  Result<> parse() {
    if (!is_ascii_text(rest_)) return kForProgram;
    for (skip(" \t\n;"); !rest_.empty(); skip(" \t\n;")) {
      if (rest_[0] == '#') {
        // `#n` stands for the option: to GNU in the first line, and to busybox in any.
        if (rest_.starts_with("#n") || take_until(rest_, '\n').ends_with('\\')) return kForProgram;
        continue;
      }
      if (script_.size() == kMostCommands) return kForProgram;
      SIMI_TRY(command(*script_.emplace_back(std::make_unique<SedCommand>())));
    }
    return open_braces_.empty() ? link_branches() : kForProgram;
  }

 private:
  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }
  // NUL at the end.
  char take() {
    if (rest_.empty()) return '\0';
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }
  bool accept(char c) { return rest_.starts_with(c) && take(); }
  std::string_view take_while(bool (*belongs)(char)) {
    size_t size = 0;
    while (size < rest_.size() && belongs(rest_[size])) ++size;
    return slice(std::exchange(rest_, drop(rest_, size)), 0, size);
  }
  // 0 if there is none, or it is too large.
  size_t take_number() {
    return parse_count(take_while([](char c) { return is_digit(c); })).value_or(0);
  }
  [[nodiscard]] bool is_at_digit() const { return !rest_.empty() && is_digit(rest_[0]); }

  Result<> command(SedCommand& command) {
    SIMI_TRY(address(command.first));
    const bool has_address = command.first.kind != SedAddress::Kind::kNone;
    const bool has_range = has_address && accept(',');
    if (has_range) SIMI_TRY(address(command.last));
    if (has_range && command.last.kind == SedAddress::Kind::kNone) return kForProgram;
    skip(" \t");
    command.is_negated = has_address && accept('!');
    skip(" \t");
    command.letter = take();
    if (has_range && contains("aicq=", command.letter)) return kForProgram;
    if (has_address && contains(":}", command.letter)) return kForProgram;
    SIMI_TRY(operands(command));
    if (command.letter == '{') return {};
    skip(" \t");
    // Not every program lets a brace end a label.
    const std::string_view endings = contains(":bt", command.letter) ? ";\n" : ";\n}";
    return rest_.empty() || contains(endings, rest_[0]) ? Result<>() : kForProgram;
  }

  Result<> operands(SedCommand& command) {
    switch (command.letter) {
      case '{':
        open_braces_.push_back(&command);
        return {};
      case '}':
        if (open_braces_.empty()) return kForProgram;
        open_braces_.back()->target = script_.size();
        open_braces_.pop_back();
        return {};
      case ':':
      case 'b':
      case 't':
        skip(" \t");
        command.text = take_while(is_name_char);
        return command.letter == ':' && command.text.empty() ? kForProgram : Result<>();
      case 'a':
      case 'c':
      case 'i':
        return text(command.text);
      case 's':
        return substitution(command);
      case 'y':
        return transliteration(command.text);
      default:
        return contains("dDgGhHnNpPqx=", command.letter) ? Result<>() : kForProgram;
    }
  }

  Result<> address(SedAddress& address) {
    using enum SedAddress::Kind;
    if (accept('$')) {
      address.kind = kLastLine;
    } else if (is_at_digit()) {
      address.kind = kLine;
      if ((address.line = take_number()) == 0) return kForProgram;
    } else if (accept('/')) {
      address.kind = kPattern;
      SIMI_TRY(pattern('/', address.pattern));
      // Programs differ in which earlier expression an empty one stands for here.
      if (!address.pattern) return kForProgram;
    }
    return {};
  }

  // Programs differ in what an escaped delimiter means if the character is also an operator.
  static bool may_escape(char delimiter) {
    return !is_name_char(delimiter) && !contains("$&()*+.?[]^{|}<>`'", delimiter);
  }

  // Reads through the closing delimiter.
  Result<> pattern(char delimiter, std::unique_ptr<Regex>& regex) {
    std::string source;
    while (!accept(delimiter)) {
      if (rest_.starts_with('[')) {
        const std::string_view bracket = slice(rest_, 0, bracket_length(rest_));
        SIMI_TRY(check_escapes(bracket, delimiter));
        source += bracket;
        rest_.remove_prefix(bracket.size());
        continue;
      }
      const char c = take();
      const char escaped = c == '\\' ? take() : ' ';
      if (c == '\0' || c == '\n' || escaped == '\n' || (escaped == delimiter && !may_escape(delimiter))) {
        return kForProgram;
      }
      if (c != '\\' || (escaped != delimiter && escaped != 'n')) source += c;
      if (c == '\\') source += escaped == 'n' ? '\n' : escaped;
    }
    if (source.empty()) return {};
    regex = std::make_unique<Regex>();
    return regex->assign(source, dialect_);
  }

  // To POSIX a backslash in brackets is itself, but programs read \n, \t and an escaped delimiter there too.
  static Result<> check_escapes(std::string_view bracket, char delimiter) {
    for (size_t i = 1; i < bracket.size(); ++i) {
      if (bracket[i - 1] == '\\' && (is_name_char(bracket[i]) || bracket[i] == delimiter)) return kForProgram;
    }
    // busybox takes the end of a class for the end of the brackets.
    const std::string_view after_class = drop(bracket, std::min(bracket.find(":]"), bracket.size()));
    for (size_t i = 2; i + 1 < after_class.size(); ++i) {
      const char c = after_class[i];
      if (c == delimiter || c == '\\' || (c == '[' && after_class[i + 1] != ':')) return kForProgram;
    }
    return bracket.empty() || contains(bracket, '\n') ? kForProgram : Result<>();
  }

  Result<char> delimiter() {
    const char c = take();
    if (c == '\0' || is_space(c) || is_name_char(c) || contains("\\[]", c)) return kForProgram;
    return c;
  }

  Result<> substitution(SedCommand& command) {
    const Result<char> end = delimiter();
    SIMI_TRY(end);
    SIMI_TRY(pattern(*end, command.pattern));
    SIMI_TRY(replacement(*end, command));
    bool has_count = false;
    for (;;) {
      if (!command.is_global && !has_count && accept('g')) {
        command.is_global = true;
      } else if (!command.prints && accept('p')) {
        command.prints = true;
      } else if (!command.is_global && !has_count && is_at_digit()) {
        has_count = true;
        if ((command.occurrence = take_number()) == 0) return kForProgram;
      } else {
        break;
      }
    }
    return command.pattern && command.highest_group > command.pattern->facts().groups ? kForProgram
                                                                                      : Result<>();
  }

  Result<> replacement(char delimiter, SedCommand& command) {
    while (!accept(delimiter)) {
      const bool is_escaped = accept('\\');
      const char c = take();
      if (is_escaped ? is_digit(c) && c != '0' : c == '&') {
        const int group = is_escaped ? digit_value(c) : 0;
        command.text += SedCommand::kGroupMark;
        command.text += static_cast<char>('0' + group);
        command.highest_group = std::max<size_t>(command.highest_group, group);
        continue;
      }
      // Before a letter, a backslash is an extension.
      const bool is_plain = is_escaped ? !is_name_char(c) && !(c == delimiter && c == '&') : c != '\n';
      if (c == '\0' || !is_plain) return kForProgram;
      command.text += c;
    }
    return {};
  }

  Result<> transliteration(std::string& map) {
    const Result<char> end = delimiter();
    SIMI_TRY(end);
    std::string_view strings[2];
    for (std::string_view& string : strings) {
      if (!contains(rest_, *end)) return kForProgram;
      string = take_until(rest_, *end);
      if (string.find_first_of("\\\n[") != std::string_view::npos) return kForProgram;
    }
    if (strings[0].size() != strings[1].size() || strings[0].empty()) return kForProgram;
    map.resize(128);
    std::iota(map.begin(), map.end(), 0);
    for (size_t i = 0; i < strings[0].size(); ++i) {
      if (strings[0].find(strings[0][i]) != i) return kForProgram;
      map[static_cast<size_t>(strings[0][i])] = strings[1][i];
    }
    return {};
  }

  // One line after the backslash. Programs differ over blanks at its start and escapes in it.
  Result<> text(std::string& text) {
    if (!accept('\\') || !accept('\n')) return kForProgram;
    text = take_while([](char c) { return c != '\n'; });
    return text.empty() || is_space(text[0]) || contains(text, '\\') ? kForProgram : Result<>();
  }

  Result<> link_branches() {
    for (const std::unique_ptr<SedCommand>& command : script_) {
      if (!contains(":bt", command->letter)) continue;
      command->target = script_.size();
      size_t labels = 0;
      for (size_t i = 0; i < script_.size(); ++i) {
        if (script_[i]->letter != ':' || script_[i]->text != command->text) continue;
        command->target = i;
        ++labels;
      }
      if (labels != 1 && !command->text.empty()) return kForProgram;
    }
    return {};
  }

  std::string_view rest_;
  const RegexDialect dialect_;
  SedScript& script_;
  List<SedCommand*> open_braces_;
};

}  // namespace

Result<> parse_sed_script(std::string_view text, RegexDialect dialect, SedScript& script) {
  return SedParser(text, dialect, script).parse();
}

}  // namespace simi::utilities
