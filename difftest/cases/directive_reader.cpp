#include "difftest/cases/directive_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "difftest/cases/line_ends.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestInclude = 8;
constexpr std::size_t kLargestCopy = 64 << 20;

// The words of one directive, taken from the left, and the block of text below it.
class Directive {
 public:
  Directive(std::string_view line, std::optional<std::string> block, std::string_view directory)
      : line_(line), block_(std::move(block)), directory_(directory) {}

  [[nodiscard]] bool has_words() const { return !trim(line_).empty(); }

  std::string word(std::string_view what) {
    if (!has_words()) throw std::runtime_error(fmt::format("{} is missing", what));
    std::string taken = take_word(line_);
    if (taken.find('\0') != std::string::npos)
      throw std::runtime_error(fmt::format("{} holds a NUL byte", what));
    return taken;
  }

  std::vector<std::string> words(std::string_view what) {
    std::vector<std::string> taken{word(what)};
    while (has_words()) taken.push_back(word(what));
    return taken;
  }

  std::string path() {
    std::string normal = (fs::path(directory_) / word("the path")).lexically_normal();
    if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
    return normal;
  }

  std::vector<std::string> paths() {
    std::vector<std::string> taken{path()};
    while (has_words()) taken.push_back(path());
    return taken;
  }

  // The value, if the next word is `name=VALUE`.
  std::optional<std::string> option(const std::string& name) {
    if (std::string_view ahead = line_; !take_word(ahead).starts_with(name + '=')) return std::nullopt;
    return word(name).substr(name.size() + 1);
  }

  std::string rest() { return std::string(trim(std::exchange(line_, {}))); }

  std::string text() {
    if (block_) return *std::exchange(block_, std::nullopt);
    return take_word(line_);
  }

  void finish() const {
    if (has_words()) throw std::runtime_error(fmt::format("unexpected '{}'", trim(line_)));
    if (block_) throw std::runtime_error("this directive takes no #| lines");
  }

 private:
  std::string_view line_;
  std::optional<std::string> block_;
  std::string_view directory_;
};

std::string_view block_text(std::string_view line) { return line.substr(line.starts_with("#| ") ? 3 : 2); }

template <typename Value>
Value choose(const std::string& word, const std::map<std::string_view, Value>& choices) {
  if (const auto found = choices.find(word); found != choices.end()) return found->second;
  std::string names;
  for (const auto& choice : choices) names.append(names.empty() ? "" : ", ").append(choice.first);
  throw std::runtime_error(fmt::format("'{}' is not one of: {}", word, names));
}

class DirectiveReader {
 public:
  DirectiveReader(Reading& reading, fs::path folder, std::string_view directory, int depth = 0)
      : reading_(reading),
        wanted_(reading.directives),
        folder_(std::move(folder)),
        directory_(directory),
        depth_(depth) {}

  using Handlers = std::map<std::string_view, void (DirectiveReader::*)(Directive&)>;
  static const Handlers& handlers() {
    static const Handlers kHandlers = {{"args", &DirectiveReader::args},
                                       {"cmdline", &DirectiveReader::cmdline},
                                       {"control-defect", &DirectiveReader::control_defect},
                                       {"copy", &DirectiveReader::copy},
                                       {"dir", &DirectiveReader::dir},
                                       {"env", &DirectiveReader::env},
                                       {"expect", &DirectiveReader::expect},
                                       {"fifo", &DirectiveReader::fifo},
                                       {"file", &DirectiveReader::file},
                                       {"ignore", &DirectiveReader::ignore},
                                       {"include", &DirectiveReader::include},
                                       {"link", &DirectiveReader::link},
                                       {"normalize", &DirectiveReader::normalize},
                                       {"parse-only", &DirectiveReader::parse_only},
                                       {"path", &DirectiveReader::path},
                                       {"real", &DirectiveReader::real},
                                       {"record", &DirectiveReader::record},
                                       {"reply", &DirectiveReader::reply},
                                       {"simi-case", &DirectiveReader::version},
                                       {"start", &DirectiveReader::start},
                                       {"stdin", &DirectiveReader::input},
                                       {"timeout", &DirectiveReader::timeout},
                                       {"user", &DirectiveReader::user},
                                       {"via", &DirectiveReader::via}};
    return kHandlers;
  }

  void read(std::string_view text) {
    const std::vector<std::string_view> lines = split_lines(text);
    for (std::size_t next = 0; next < lines.size();) {
      const std::string_view line = lines[next++];
      const std::size_t number = next;
      try {
        if (line.starts_with("#|")) throw std::runtime_error("a #| line must follow a directive directly");
        if (!line.starts_with("#:")) continue;
        std::optional<std::string> block;
        for (; next < lines.size() && lines[next].starts_with("#|"); ++next) {
          if (!block) block.emplace();
          block->append(block_text(lines[next])).push_back('\n');
        }
        apply(Directive(line.substr(2), std::move(block), directory_));
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("line {}: {}", number, error.what()));
      }
    }
  }

  void read_file_text(const fs::path& file, std::string_view text) {
    try {
      read(text);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(file.string() + ": " + error.what());
    }
    warn_of_lookalikes(text, file.string() + ": ");
  }

  void warn_of_lookalikes(std::string_view text, const std::string& prefix);

 private:
  using Kind = Expectation::Kind;

  void apply(Directive directive) {
    (this->*choose(directive.word("the directive's name"), handlers()))(directive);
    directive.finish();
  }

  void version(Directive& line) { check_version("case", line.word("the version")); }
  void input(Directive& line) { wanted_.input = line.text(); }
  void path(Directive& line) { wanted_.path = line.path(); }
  void timeout(Directive& line) { wanted_.timeout = parse_seconds(line.word("the number of seconds")); }
  void parse_only(Directive&) { wanted_.via = Via::kParser; }
  void start(Directive& line) {
    wanted_.starts_beside_script =
        choose<bool>(line.word("the place"), {{"beside-script", true}, {"apart", false}});
  }
  void user(Directive& line) {
    wanted_.as_root = choose<bool>(line.word("the user"), {{"root", true}, {"user", false}});
  }
  void cmdline(Directive& line) {
    wanted_.files.push_back({.path = "/proc/cmdline", .content = line.rest() + '\n'});
  }

  void args(Directive& line) {
    if (!wanted_.arguments) wanted_.arguments.emplace();
    while (line.has_words()) wanted_.arguments->push_back(line.word("an argument"));
  }

  void env(Directive& line) {
    for (const std::string& variable : line.words("NAME=VALUE")) {
      if (variable.find('=', 1) == std::string::npos)
        throw std::runtime_error("'" + variable + "' is not NAME=VALUE");
      wanted_.environment.push_back(variable);
    }
  }

  void via(Directive& line) {
    const Via way = choose<Via>(line.word("the way"),
                                {{"file", Via::kFile}, {"command", Via::kCommand}, {"stdin", Via::kStdin}});
    if (wanted_.via != Via::kParser) wanted_.via = way;
  }

  void include(Directive& line) {
    if (depth_ == kDeepestInclude) throw std::runtime_error("includes are nested too deeply");
    const fs::path included = folder_ / line.word("the file");
    if (!fs::is_regular_file(included)) throw std::runtime_error(included.string() + " is not a file");
    DirectiveReader(reading_, included.parent_path(), directory_, depth_ + 1)
        .read_file_text(included, read_text(included));
  }

  void file(Directive& line) {
    SuppliedFile supplied{.path = line.path()};
    const std::optional<std::string> mode = line.option("mode");
    supplied.content = line.text();
    if (supplied.content.starts_with("#!")) supplied.mode = 0755;
    if (mode) supplied.mode = parse_integer("the mode", *mode, 0, 07777, 8);
    wanted_.files.push_back(std::move(supplied));
  }

  void dir(Directive& line) {
    for (const std::string& name : line.paths()) wanted_.files.push_back({name, FileType::kDirectory, 0755});
  }

  void fifo(Directive& line) {
    for (const std::string& name : line.paths()) wanted_.files.push_back({name, FileType::kFifo});
  }

  void link(Directive& line) {
    wanted_.files.push_back({line.path(), FileType::kSymlink, 0777, line.word("the target")});
  }

  void copy(Directive& line) {
    const fs::path target = line.path();
    copy_entry(fs::canonical(folder_ / line.word("the source")), target);
  }

  // Modes are reduced to what git keeps, so that a case does not depend on the umask of a checkout.
  void copy_entry(const fs::path& source, const fs::path& target) {
    const fs::file_status status = fs::symlink_status(source);
    if (fs::is_symlink(status)) {
      wanted_.files.push_back({target, FileType::kSymlink, 0777, fs::read_symlink(source)});
    } else if (fs::is_directory(status)) {
      wanted_.files.push_back({target, FileType::kDirectory, 0755});
      for (const fs::path& entry : fs::directory_iterator(source))
        copy_entry(entry, target / entry.filename());
    } else if (fs::is_regular_file(status)) {
      if ((copied_ += fs::file_size(source)) > kLargestCopy)
        throw std::runtime_error("the copies pass 64 MiB");
      const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      wanted_.files.push_back(
          {target, FileType::kRegular, executable ? 0755U : 0644U, read_file(source), source});
    } else {
      throw std::runtime_error(source.string() + " is not a file, a folder or a link");
    }
  }

  Recorder& recorder(const std::string& command) {
    if (command.empty() || command.ends_with('/') ||
        (command.find('/') != std::string::npos && command[0] != '/')) {
      throw std::runtime_error("'" + command + "' is neither a bare name nor an absolute path");
    }
    const auto found = std::ranges::find(wanted_.recorders, command, &Recorder::command);
    return found != wanted_.recorders.end() ? *found : wanted_.recorders.emplace_back(Recorder{command});
  }

  void record(Directive& line) {
    for (const std::string& command : line.words("the command")) recorder(command);
  }

  void real(Directive& line) {
    for (const std::string& command : line.words("the command")) wanted_.real_commands.push_back(command);
  }

  void reply(Directive& line) {
    Reply& answer = recorder(line.word("the command")).replies.emplace_back();
    for (;;) {
      if (const auto pattern = line.option("args")) {
        answer.arguments = *pattern;
      } else if (const auto times = line.option("times")) {
        answer.times = parse_integer("times", *times, 1, 1'000'000);
      } else if (const auto status = line.option("status")) {
        answer.status = parse_integer("the status", *status, 0, 255);
      } else if (const auto use = line.option("stdin")) {
        answer.logs_stdin = choose<bool>(*use, {{"log", true}});
      } else if (const auto next = line.option("then")) {
        answer.halts = choose<bool>(*next, {{"halt", true}});
      } else {
        break;
      }
    }
    answer.output = line.text();
  }

  void expect(Directive& line) {
    static const std::map<std::string_view, Kind> kKinds = {
        {"status", Kind::kStatus},       {"stdout", Kind::kEquals},        {"file", Kind::kEquals},
        {"calls", Kind::kEquals},        {"stdout-match", Kind::kMatches}, {"file-match", Kind::kMatches},
        {"calls-match", Kind::kMatches}, {"exists", Kind::kExists},        {"absent", Kind::kAbsent}};
    const std::string subject = line.word("what to expect");
    Expectation expected{choose(subject, kKinds)};
    if (expected.kind == Kind::kExists || expected.kind == Kind::kAbsent) {
      for (const std::string& name : line.paths()) wanted_.expectations.push_back({expected.kind, name});
      return;
    }
    if (subject.starts_with("file")) expected.path = line.path();
    if (subject.starts_with("calls")) expected.path = kCallLog;
    if (expected.kind == Kind::kEquals) {
      expected.text = line.text();
    } else if (expected.kind == Kind::kMatches) {
      expected.text = line.word("the regular expression");
      std::ignore = Pattern(expected.text);
    } else if (const std::string status = line.word("the status"); status == "nonzero") {
      expected.kind = Kind::kNonzeroStatus;
    } else {
      expected.text = std::to_string(parse_integer("the status", status, 0, 255));
    }
    wanted_.expectations.push_back(std::move(expected));
  }

  void control_defect(Directive& line) {
    wanted_.control_defect = line.rest();
    if (wanted_.control_defect->empty()) throw std::runtime_error("the reason is missing");
  }

  void ignore(Directive& line) {
    for (const std::string& name : line.words("the name")) {
      if (name.find('/') != std::string::npos)
        throw std::runtime_error("'" + name + "' is a path, not a name");
      wanted_.ignored_names.push_back(name);
    }
  }

  void normalize(Directive& line) {
    const NormalizingRule rule{line.word("the regular expression"), line.word("the replacement")};
    std::ignore = Pattern(rule.pattern, rule.replacement);
    wanted_.rules.push_back(rule);
  }

  Reading& reading_;
  Directives& wanted_;
  fs::path folder_;
  std::string_view directory_;
  int depth_;
  std::size_t copied_ = 0;
};

// A warning of the first line that has a directive's name behind a `#:`, and of how many more there are.
std::vector<std::string> warn_of(std::string_view text, std::string_view reason, bool are_proper_ones_read) {
  static const Pattern kLookalike = [] {
    std::string names;
    for (const auto& [name, handler] : DirectiveReader::handlers()) names.append("|").append(name);
    return Pattern(fmt::format(R"((^|[ \t])#+ ?:[ \t]*({})([ \t\r]|$))", names.substr(1)));
  }();
  if (!kLookalike.found_in(text)) return {};
  std::string warning;
  std::size_t count = 0;
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const bool is_read =
        are_proper_ones_read && (lines[line].starts_with("#:") || lines[line].starts_with("#|"));
    if (is_read || !kLookalike.found_in(lines[line]) || ++count > 1) continue;
    warning = fmt::format("line {}: '{}' looks like a directive and is not read: {}", line + 1,
                          trim(lines[line]).substr(0, 100), reason);
  }
  if (count == 0) return {};
  return {count == 1 ? warning : fmt::format("{} ({} such lines)", warning, count)};
}

void DirectiveReader::warn_of_lookalikes(std::string_view text, const std::string& prefix) {
  for (const std::string& warning : warn_of(text, "a directive begins its line with #:", true))
    reading_.warnings.push_back(prefix + warning);
}

}  // namespace

bool has_case_marker(std::string_view text) {
  constexpr std::size_t kOpening = 1 << 16;
  for (const std::string_view line : split_lines(text.substr(0, kOpening))) {
    if (line.starts_with("#:") && trim(line.substr(2)).starts_with("simi-case")) return true;
    if (!line.starts_with('#') && !trim(line).empty()) break;
  }
  return false;
}

Reading read_directives(std::string_view text, const fs::path& folder) {
  Reading reading;
  DirectiveReader reader(reading, folder, kWorkingDirectory);
  reader.read(text);
  reader.warn_of_lookalikes(text, "");
  return reading;
}

Reading load_directives(const fs::path& file, std::string_view directory) {
  const std::string text = read_text(file);
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    // Otherwise a directive that lacks its mark, or a script named by mistake, would do nothing in silence.
    if (!lines[line].starts_with('#') && !trim(lines[line]).empty())
      throw std::runtime_error(
          fmt::format("{}: line {}: a directive begins with #:", file.string(), line + 1));
  }
  Reading reading;
  DirectiveReader(reading, file.parent_path(), directory).read_file_text(file, text);
  return reading;
}

std::vector<std::string> warn_of_directives(std::string_view text, std::string_view reason) {
  return warn_of(text, reason, false);
}

}  // namespace simi::difftest
