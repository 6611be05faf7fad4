// A case: a script, the directives that make its world, and the policy by which its runs are compared.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "difftest/cases/directive_reader.h"

namespace simi::difftest {

// A folder of the user's, which a run sees at kScriptFolder.
struct Neighbourhood {
  std::string folder;  // As the user names it.
  std::string view;    // Where a sandbox can read it.
};

struct CaseScript {
  std::string text;
  std::string origin;                    // The PATH that yields this case again; empty for a generated one.
  std::string path = "/script/case.sh";  // Where a run finds it, unless a directive says otherwise.
  bool is_in_place = false;              // It lies there already, in an image or among its neighbours.
  std::optional<Neighbourhood> neighbours;
};

// What is left out when a candidate is compared with the control.
struct Ignored {
  bool status = false;
  bool output = false;
  bool errors = false;
  bool white_space = false;  // In both outputs any run of it is like any other, for expectations too.
  bool control = false;      // All: the control is not run, and only the expectations count.
  bool wording = false;      // Of the shell's own messages, and its own path.
};

// The controls under which a case holds. Any but bash outside its POSIX mode counts as sh.
struct Controls {
  std::vector<int> oldest_bash;  // The numbers of a version; empty for no bound.
  std::vector<int> newest_bash;
  bool not_bash = false;
  bool not_sh = false;

  bool operator==(const Controls&) const = default;
};

// It comes from where a case was found, such as a suite or an image, and not from directives.
struct Policy {
  Ignored ignores;
  Controls controls;
  std::string skip_reason;
  std::string known_failure;     // The reason to give, if a suite marks the test.
  bool provokes_errors = false;  // A missing command or a syntax error in `eval` is part of what it tests.
  bool must_succeed = false;     // Without an expectation, a run that ends in failure proves nothing.
};

struct Case {
  std::string name;  // Unique in a run, such as "init/luks.sh" or "torture/heredoc/backslash".
  CaseScript script;
  Directives directives;
  Policy policy;
  std::string error;                  // Why it cannot be run, if it could not be read.
  std::vector<std::string> warnings;  // Of what in it was not read.

  [[nodiscard]] Via via() const { return directives.via.value_or(Via::kFile); }
  [[nodiscard]] bool is_executed() const { return via() != Via::kParser; }
  // The script's $0.
  [[nodiscard]] const std::string& path() const { return directives.path ? *directives.path : script.path; }

  void parse_only();
  // Another text takes the script's place, also among its neighbours or in an image.
  void replace_script(std::string text);
};

// A case without directives, for asking a shell something.
Case probe_case(std::string text);

// Reads the directives of `text`, if it has any; `folder` is where `include` and `copy` look.
// A mistake does not throw: it is left in Case::error.
Case parse_case(std::string name, std::string text, const std::filesystem::path& folder = {});

// The case in a file, named by its path. With `parse_only`, directives are not read.
Case load_case(const std::filesystem::path& file, bool parse_only = false);

// A script of an image, which `file` holds. Directives in it are not read: they could reach the machine.
Case load_image_case(const std::string& path, const std::filesystem::path& file, bool parse_only);

}  // namespace simi::difftest
