#include "difftest/cases/brush.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "difftest/cases/pattern.h"
#include "difftest/cases/skipping.h"
#include "difftest/cases/text.h"
#include "difftest/cases/yaml.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

// Common files, source paths and aliases let a small file stand for much more.
constexpr std::size_t kLargestSuite = 256 << 20;

// A mapping whose keys are taken one by one, so that those left over are the unknown ones.
class Keys {
 public:
  explicit Keys(const YamlNode& mapping) : left_(mapping.members()) {}

  YamlNode take(const std::string& key) {
    const auto found = left_.extract(key);
    return found ? found.mapped() : YamlNode();
  }

  [[nodiscard]] const std::map<std::string, YamlNode>& left() const { return left_; }

 private:
  std::map<std::string, YamlNode> left_;
};

// Gives `parse` the text of a node, and its mistakes the line.
auto parsed(const YamlNode& node, const auto& parse) {
  const std::string text = node.text();
  try {
    return parse(text);
  } catch (const std::runtime_error& error) {
    throw node.mistake(error.what());
  }
}

std::string in_working_directory(const std::string& path) {
  return (fs::path(kWorkingDirectory) / path).lexically_normal();
}

// The script that the shell is to run; empty if it is started directly. brush writes the choice as a Rust
// enumeration: a bare name, a tag, or a mapping of one key.
std::string invoked_script(const YamlNode& invocation) {
  static const Pattern kDirect(R"((?i)\A(exec[_-]?shell[_-]?binary)?\z)");
  static const Pattern kScript(R"((?i)\A(exec[_-]?)?script\z)");
  std::string way(invocation.tag());
  YamlNode value = invocation;
  if (invocation.is_mapping()) {
    const auto members = invocation.members();
    if (members.size() != 1) throw invocation.mistake("expected one way of invocation");
    std::tie(way, value) = *members.begin();
  }
  std::string script = value.text_unless_null().value_or("");
  if (way.empty()) return kDirect.found_in(script) ? "" : script;
  if (script.empty() ? kDirect.found_in(way) : kScript.found_in(way)) return script;
  throw invocation.mistake("expected ExecShellBinary, or ExecScript and a path");
}

class SuiteReader {
 public:
  explicit SuiteReader(fs::path file) : file_(std::move(file)) {}

  BrushSuite read(const YamlNode& root) {
    Keys keys(root);
    if (!keys.left().contains("cases")) throw std::runtime_error("not a brush suite: it has no 'cases:'");
    keys.take("name");
    Case common{.script = {.origin = file_}, .directives = {.via = Via::kArguments}};
    read_files(keys.take("common_test_files"), common);
    read_incompatibilities(keys, common);
    const std::vector<YamlNode> cases = keys.take("cases").items();
    warn_of_unknown(keys);
    for (const YamlNode& node : cases) suite_.cases.push_back(read_case(node, common));
    return std::move(suite_);
  }

 private:
  Case read_case(const YamlNode& node, Case test) {
    for (const SuppliedFile& file : test.directives.files) spend(file.content);
    Keys keys(node);
    std::string title = keys.take("name").text();
    if (title.empty()) title = fmt::format("line {}", node.line());
    test.name = spend(file_.string() + '/' + title);
    if (keys.take("known_failure").flag())
      test.policy.known_failure = fmt::format("known_failure in {}: {}", file_.filename().string(), title);
    read_files(keys.take("test_files"), test);
    read_start(keys, test);
    read_oracles(keys, test);
    read_conditions(keys, test);
    warn_of_unknown(keys);
    return test;
  }

  void read_start(Keys& keys, Case& test) {
    test.directives.input = spend(keys.take("stdin").text_unless_null().value_or(""));
    std::vector<std::string>& arguments = test.directives.arguments.emplace(words(keys.take("args")));
    test.directives.candidate_arguments = words(keys.take("additional_test_args"));
    words(keys.take("removed_default_args"));  // The lab passes none of the arguments that this drops.
    for (const auto& [name, value] : keys.take("env").members())
      test.directives.environment.push_back(spend(name + '=' + word(value)));
    if (const YamlNode home = keys.take("home_dir"); !home.is_null()) test.directives.home = word(home);
    if (const YamlNode seconds = keys.take("timeout_in_seconds"); !seconds.is_null())
      test.directives.timeout = parsed(seconds, parse_seconds);

    const auto option = std::ranges::find(arguments, "-c");
    test.script.text = arguments.end() - option >= 2 ? option[1] : *test.directives.input;
    const std::string script = invoked_script(keys.take("invocation"));
    if (script.empty()) return;
    arguments.insert(arguments.begin(), script);
    const auto file = std::ranges::find(test.directives.files.rbegin(), test.directives.files.rend(),
                                        in_working_directory(script), &SuppliedFile::path);
    if (file != test.directives.files.rend()) {
      test.script.text = file->content;
    } else {
      test.error = fmt::format("invocation names {}, which is not among the test_files", script);
    }
  }

  void read_oracles(Keys& keys, Case& test) {
    using Kind = Expectation::Kind;
    test.policy.ignores = {.status = keys.take("ignore_exit_status").flag(),
                           .output = keys.take("ignore_stdout").flag(),
                           .errors = keys.take("ignore_stderr").flag(),
                           .white_space = keys.take("ignore_whitespace").flag(),
                           .control = keys.take("skip_oracle").flag()};
    if (const YamlNode code = keys.take("expected_exit_code"); !code.is_null()) {
      const auto status =
          parsed(code, [](auto& text) { return parse_integer("the exit code", text, 0, 255); });
      test.directives.expectations.push_back({Kind::kStatus, "", std::to_string(status)});
    }
    if (const auto text = keys.take("expected_stdout").text_unless_null())
      test.directives.expectations.push_back({Kind::kEquals, "", spend(*text)});
    if (const auto text = keys.take("expected_stderr").text_unless_null())
      test.directives.expectations.push_back({Kind::kErrors, "", spend(*text)});
  }

  // Of several reasons to skip a test, the last is given.
  void read_conditions(Keys& keys, Case& test) {
    if (const YamlNode least = keys.take("min_oracle_version"); !least.is_null())
      test.policy.controls.oldest_bash = parsed(least, parse_version);
    if (const YamlNode most = keys.take("max_oracle_version"); !most.is_null())
      test.policy.controls.newest_bash = parsed(most, parse_version);
    if (test.policy.ignores.control && test.directives.expectations.empty())
      test.policy.skip_reason = "skip_oracle: without an expectation there is nothing to check";
    read_incompatibilities(keys, test);
    if (keys.take("snapshot").flag())
      test.policy.skip_reason = "snapshot: the lab does not read snapshot files";
    if (keys.take("pty").flag()) test.policy.skip_reason = "pty: the lab gives no pseudo-terminal";
    if (keys.take("skip").flag()) test.policy.skip_reason = "skip: the suite marks it so";
  }

  void read_incompatibilities(Keys& keys, Case& test) {
    for (const std::string& name : words(keys.take("incompatible_configs"))) {
      test.policy.controls.not_bash |= name == "bash";
      test.policy.controls.not_sh |= name == "sh";
    }
    for (const char* key : {"incompatible_os", "incompatible_platforms"}) {
      for (const std::string& name : words(keys.take(key))) {
        if (names_this_system(name)) test.policy.skip_reason = fmt::format("{}: this is {}", key, name);
      }
    }
  }

  void read_files(const YamlNode& list, Case& test) {
    for (const YamlNode& node : list.items()) {
      Keys keys(node);
      const std::string path = word(keys.take("path"));
      if (path.empty()) throw node.mistake("a test file needs a path");
      const std::optional<std::string> source = keys.take("source_path").text_unless_null();
      std::string content = keys.take("contents").text_unless_null().value_or("");
      if (source && !content.empty()) throw node.mistake("give contents or source_path, not both");
      if (source) content = read_source(*source, test);
      test.directives.files.push_back({.path = in_working_directory(path),
                                       .mode = keys.take("executable").flag() ? 0755U : 0644U,
                                       .content = spend(std::move(content))});
      warn_of_unknown(keys);
    }
  }

  // A file that is missing spoils only the tests that need it.
  std::string read_source(const std::string& source, Case& test) const {
    const fs::path file = file_.parent_path() / source;
    try {
      if (!fs::is_regular_file(file)) throw std::runtime_error(file.string() + " is not a file");
      return read_file(file);
    } catch (const std::runtime_error& error) {
      test.error = fmt::format("source_path: {}", error.what());
      return {};
    }
  }

  std::string word(const YamlNode& node) {
    std::string text = spend(node.text());
    if (text.find('\0') != std::string::npos) throw node.mistake("a NUL byte cannot be passed to a shell");
    return text;
  }

  std::vector<std::string> words(const YamlNode& list) {
    std::vector<std::string> found;
    for (const YamlNode& item : list.items()) found.push_back(word(item));
    return found;
  }

  std::string spend(std::string text) {
    constexpr std::size_t kOverhead = 32;
    size_ += kOverhead + text.size();
    if (size_ > kLargestSuite) throw std::runtime_error("its tests, with their files, pass 256 MiB");
    return text;
  }

  void warn_of_unknown(const Keys& keys) {
    for (const auto& [key, value] : keys.left()) {
      if (!unknown_.insert(spend(key)).second) continue;
      suite_.warnings.push_back(
          fmt::format("{}: line {}: unknown key '{}' is ignored", file_.string(), value.line(), key));
    }
  }

  fs::path file_;
  BrushSuite suite_;
  std::set<std::string> unknown_;
  std::size_t size_ = 0;
};

auto with_document(const fs::path& file, const auto& use) {
  const std::string text = read_file(file);
  try {
    return use(YamlDocument(text));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

}  // namespace

bool is_brush_suite(const fs::path& file) {
  static const Pattern kExtension(R"((?i)\A\.ya?ml\z)");
  return kExtension.found_in(file.extension().native());
}

BrushSuite read_brush_suite(const fs::path& file) {
  return with_document(file, [&](const YamlDocument& yaml) {
    if (const auto line = yaml.second_document())
      throw std::runtime_error(fmt::format("line {}: a second document; give each suite a file", *line));
    return SuiteReader(file).read(yaml.root());
  });
}

SuiteFiles find_brush_suites(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw std::runtime_error(folder.string() + " is not a folder");
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (is_brush_suite(entry) && entry.is_regular_file()) files.insert(entry.path().lexically_normal());
  }
  SuiteFiles found;
  for (const fs::path& file : files) {
    const bool has_cases = with_document(file, [](const YamlDocument& yaml) {
      return yaml.root().is_mapping() && yaml.root().members().contains("cases");
    });
    (has_cases ? found.suites : found.others).push_back(file);
  }
  if (found.suites.empty()) throw std::runtime_error(folder.string() + ": no .yaml suite in this folder");
  return found;
}

}  // namespace simi::difftest
