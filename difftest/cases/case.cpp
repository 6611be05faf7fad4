#include "difftest/cases/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "difftest/cases/line_ends.h"
#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "script_reader/first_line.h"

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

class CaseReader {
 public:
  CaseReader(Case& test, fs::path folder, std::string_view directory, int depth = 0)
      : test_(test), folder_(std::move(folder)), directory_(directory), depth_(depth) {}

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

 private:
  using Kind = Expectation::Kind;

  void apply(Directive directive) {
    static const std::map<std::string_view, void (CaseReader::*)(Directive&)> kHandlers = {
        {"args", &CaseReader::args},
        {"cmdline", &CaseReader::cmdline},
        {"control-defect", &CaseReader::control_defect},
        {"copy", &CaseReader::copy},
        {"dir", &CaseReader::dir},
        {"env", &CaseReader::env},
        {"expect", &CaseReader::expect},
        {"fifo", &CaseReader::fifo},
        {"file", &CaseReader::file},
        {"include", &CaseReader::include},
        {"link", &CaseReader::link},
        {"normalize", &CaseReader::normalize},
        {"parse-only", &CaseReader::parse_only},
        {"path", &CaseReader::path},
        {"real", &CaseReader::real},
        {"record", &CaseReader::record},
        {"reply", &CaseReader::reply},
        {"simi-case", &CaseReader::version},
        {"stdin", &CaseReader::input},
        {"timeout", &CaseReader::timeout},
        {"user", &CaseReader::user},
        {"via", &CaseReader::via}};
    (this->*choose(directive.word("the directive's name"), kHandlers))(directive);
    directive.finish();
  }

  void version(Directive& line) { check_version("case", line.word("the version")); }
  void input(Directive& line) { test_.input = line.text(); }
  void path(Directive& line) { test_.script_path = line.path(); }
  void timeout(Directive& line) { test_.timeout = parse_seconds(line.word("the number of seconds")); }
  void parse_only(Directive&) { test_.parse_only = true; }
  void user(Directive& line) {
    test_.as_root = choose<bool>(line.word("the user"), {{"root", true}, {"user", false}});
  }
  void cmdline(Directive& line) {
    test_.files.push_back({.path = "/proc/cmdline", .content = line.rest() + '\n'});
  }

  void args(Directive& line) {
    while (line.has_words()) test_.arguments.push_back(line.word("an argument"));
  }

  void env(Directive& line) {
    for (const std::string& variable : line.words("NAME=VALUE")) {
      if (variable.find('=', 1) == std::string::npos)
        throw std::runtime_error("'" + variable + "' is not NAME=VALUE");
      test_.environment.push_back(variable);
    }
  }

  void via(Directive& line) {
    test_.via = choose<Via>(line.word("the way"),
                            {{"file", Via::kFile}, {"command", Via::kCommand}, {"stdin", Via::kStdin}});
  }

  void include(Directive& line) {
    if (depth_ == kDeepestInclude) throw std::runtime_error("includes are nested too deeply");
    const fs::path included = folder_ / line.word("the file");
    if (!fs::is_regular_file(included)) throw std::runtime_error(included.string() + " is not a file");
    const std::string text = read_text(included);
    try {
      CaseReader(test_, included.parent_path(), directory_, depth_ + 1).read(text);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(included.string() + ": " + error.what());
    }
  }

  void file(Directive& line) {
    SuppliedFile supplied{.path = line.path()};
    const std::optional<std::string> mode = line.option("mode");
    supplied.content = line.text();
    if (supplied.content.starts_with("#!")) supplied.mode = 0755;
    if (mode) supplied.mode = parse_integer("the mode", *mode, 0, 07777, 8);
    test_.files.push_back(std::move(supplied));
  }

  void dir(Directive& line) {
    for (const std::string& name : line.paths()) test_.files.push_back({name, FileType::kDirectory, 0755});
  }

  void fifo(Directive& line) {
    for (const std::string& name : line.paths()) test_.files.push_back({name, FileType::kFifo});
  }

  void link(Directive& line) {
    test_.files.push_back({line.path(), FileType::kSymlink, 0777, line.word("the target")});
  }

  void copy(Directive& line) {
    const fs::path target = line.path();
    copy_entry(fs::canonical(folder_ / line.word("the source")), target);
  }

  // Modes are reduced to what git keeps, so that a case does not depend on the umask of a checkout.
  void copy_entry(const fs::path& source, const fs::path& target) {
    const fs::file_status status = fs::symlink_status(source);
    if (fs::is_symlink(status)) {
      test_.files.push_back({target, FileType::kSymlink, 0777, fs::read_symlink(source)});
    } else if (fs::is_directory(status)) {
      test_.files.push_back({target, FileType::kDirectory, 0755});
      for (const fs::path& entry : fs::directory_iterator(source))
        copy_entry(entry, target / entry.filename());
    } else if (fs::is_regular_file(status)) {
      if ((copied_ += fs::file_size(source)) > kLargestCopy)
        throw std::runtime_error("the copies pass 64 MiB");
      const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      test_.files.push_back({target, FileType::kRegular, executable ? 0755U : 0644U, read_file(source)});
    } else {
      throw std::runtime_error(source.string() + " is not a file, a folder or a link");
    }
  }

  Recorder& recorder(const std::string& command) {
    if (command.empty() || command.ends_with('/') ||
        (command.find('/') != std::string::npos && command[0] != '/')) {
      throw std::runtime_error("'" + command + "' is neither a bare name nor an absolute path");
    }
    const auto found = std::ranges::find(test_.recorders, command, &Recorder::command);
    return found != test_.recorders.end() ? *found : test_.recorders.emplace_back(Recorder{command});
  }

  void record(Directive& line) {
    for (const std::string& command : line.words("the command")) recorder(command);
  }

  void real(Directive& line) {
    for (const std::string& command : line.words("the command")) test_.real_commands.push_back(command);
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
      for (const std::string& name : line.paths()) test_.expectations.push_back({expected.kind, name});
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
    test_.expectations.push_back(std::move(expected));
  }

  void control_defect(Directive& line) {
    test_.control_defect = line.rest();
    if (test_.control_defect.empty()) throw std::runtime_error("the reason is missing");
  }

  void normalize(Directive& line) {
    const NormalizingRule rule{line.word("the regular expression"), line.word("the replacement")};
    std::ignore = Pattern(rule.pattern, rule.replacement);
    test_.rules.push_back(rule);
  }

  Case& test_;
  fs::path folder_;
  std::string_view directory_;
  int depth_;
  std::size_t copied_ = 0;
};

Case plain_case(std::string name, std::string text) {
  Case test{.name = std::move(name), .script = std::move(text)};
  const std::string file_name = fs::path(test.name).filename();
  if (!file_name.empty() && file_name != "." && file_name != "..") test.script_path = "/script/" + file_name;
  return test;
}

std::string read_script(const fs::path& file) {
  if (const std::string_view kind = reader::binary_kind(read_head(file, reader::kHeadSize)); !kind.empty())
    throw std::runtime_error(fmt::format("it is not a script but {}", kind));
  return read_text(file);
}

template <typename Item>
void put_before(std::vector<Item>& items, const std::vector<Item>& earlier) {
  items.insert(items.begin(), earlier.begin(), earlier.end());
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

Case parse_case(std::string name, std::string text, const fs::path& folder) {
  Case test = plain_case(std::move(name), std::move(text));
  if (!has_case_marker(test.script)) {
    // Otherwise its expectations would silently go unchecked.
    if (test.script.find("\n#: simi-case") != std::string::npos) {
      test.error = "'#: simi-case' must stand before the first command";
    }
    return test;
  }
  try {
    CaseReader(test, folder, kWorkingDirectory).read(test.script);
    if (!test.control_defect.empty() && test.expectations.empty()) {
      test.error = "control-defect needs an expectation that says what is right";
    }
    if (test.via == Via::kStdin && !test.input.empty()) test.error = "'via stdin' leaves no room for 'stdin'";
  } catch (const std::runtime_error& error) {
    test.error = error.what();
  }
  return test;
}

Case load_case(const fs::path& file, bool parse_only) {
  Case test{.name = file};
  try {
    test = parse_only ? plain_case(file, read_script(file))
                      : parse_case(file, read_script(file), file.parent_path());
  } catch (const std::runtime_error& error) {
    test.error = error.what();
  }
  test.origin = file;
  test.parse_only |= parse_only;
  return test;
}

Case load_image_case(const std::string& path, const fs::path& file, bool parse_only) {
  Case test{.name = path, .origin = path, .parse_only = parse_only, .script_path = path, .in_image = true};
  try {
    test.script = read_script(file);
  } catch (const std::runtime_error& error) {
    test.error = error.what();
  }
  return test;
}

Case load_directives(const fs::path& file, std::string_view directory) {
  const std::string text = read_text(file);
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    // Otherwise a directive that lacks its mark, or a script named by mistake, would do nothing in silence.
    if (!lines[line].starts_with('#') && !trim(lines[line]).empty())
      throw std::runtime_error(
          fmt::format("{}: line {}: a directive begins with #:", file.string(), line + 1));
  }
  Case base;
  try {
    CaseReader(base, file.parent_path(), directory).read(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
  return base;
}

void add_directives(Case& test, const Case& base) {
  const Case plain;
  test.parse_only |= base.parse_only;
  if (test.via == plain.via) test.via = base.via;
  const bool has_usual_path = test.script_path.starts_with("/script/");
  if (has_usual_path && !test.in_image && base.script_path != plain.script_path)
    test.script_path = base.script_path;
  if (!test.as_root) test.as_root = base.as_root;
  if (test.arguments.empty()) test.arguments = base.arguments;
  if (test.input.empty()) test.input = base.input;
  if (!test.timeout) test.timeout = base.timeout;
  if (test.control_defect.empty()) test.control_defect = base.control_defect;
  put_before(test.environment, base.environment);
  put_before(test.files, base.files);
  put_before(test.real_commands, base.real_commands);
  put_before(test.rules, base.rules);
  put_before(test.expectations, base.expectations);
  for (const Recorder& recorder : base.recorders) {
    if (std::ranges::count(test.real_commands, recorder.command) > 0) continue;
    const auto own = std::ranges::find(test.recorders, recorder.command, &Recorder::command);
    if (own == test.recorders.end()) {
      test.recorders.push_back(recorder);
    } else {
      own->replies.insert(own->replies.end(), recorder.replies.begin(), recorder.replies.end());
    }
  }
}

}  // namespace simi::difftest
