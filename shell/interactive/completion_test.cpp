#include "shell/interactive/completion.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace simi::interactive {
namespace {

namespace fs = std::filesystem;

// A working directory, which is also the home directory, with some files in it.
struct Files : Vocabulary {
  Files() {
    REQUIRE(mkdtemp(home.data()) != nullptr);
    fs::current_path(home);
    for (const char* name : {"bin", "data", "two words"}) fs::create_directory(name);
    for (const char* name : {"bin/tool", "bin/text", "date", "it's $5", "né", "nè", "x\ny"}) {
      std::ofstream{name};
    }
    fs::permissions("bin/tool", fs::perms::owner_all);
    fs::create_symlink("data", "link");
    fs::create_symlink("missing", "broken");
  }
  virtual ~Files() {
    fs::current_path(previous);
    fs::remove_all(home);
  }

  void offer_commands(Matches& matches) override { matches.offer("echo"); }
  void offer_variables(Matches& matches) override { matches.offer("HOME"); }
  std::string_view variable(std::string_view name) override {
    return name == "PATH" ? std::string_view("/missing:bin:bin") : home;
  }
  std::string_view alias(std::string_view /*name*/) override { return {}; }

  std::string completed(const std::string& line) {
    Matches matches;
    return line + complete(line, *this, matches).addition;
  }

  // The line before its last word, and what that word matches.
  std::string expanded(const std::string& line) {
    Matches matches;
    std::string text = line.substr(0, expand_last_word(line, *this, matches));
    for (std::string_view name : matches.names) {
      text +=
          name.starts_with(home) ? "[HOME" + std::string(name.substr(home.size())) : "[" + std::string(name);
      text += ']';
    }
    return text;
  }

  fs::path previous = fs::current_path();
  std::string home = fs::temp_directory_path() / "simi-completion-XXXXXX";
};

TEST_CASE_FIXTURE(Files, "a command is completed wherever one may start") {
  for (const std::string start :
       {"", "a; ", "a|", "a && ", "if ", "x=1 ", "a $(", "a \"$(", "a `", ">f ", "a\n"}) {
    CHECK(completed(start + "t") == start + "tool ");
    CHECK(completed(start + "ec") == start + "echo ");
  }
  CHECK(completed("a ec") == "a ec");
  CHECK(completed("a 2>&1 ec") == "a 2>&1 ec");
  CHECK(completed("bin/t") == "bin/tool ");
  CHECK(completed("bi") == "bin/");
}

TEST_CASE_FIXTURE(Files, "pathnames") {
  CHECK(completed("a d") == "a dat");
  CHECK(completed("cd d") == "cd data/");
  CHECK(completed("a l") == "a link/");
  CHECK(completed("a br") == "a broken ");
  CHECK(completed("<bin/te") == "<bin/text ");
  CHECK(completed("dd if=bin/te") == "dd if=bin/text ");
  CHECK(completed("x=~/bin/te") == "x=~/bin/text ");
  CHECK(completed("a ${HOME}/bi") == "a ${HOME}/bin/");
  CHECK(completed("a ..") == "a ../");
  CHECK(completed("a data/") == "a data/");
}

TEST_CASE_FIXTURE(Files, "half a character is never inserted") { CHECK(completed("a n") == "a n"); }

TEST_CASE_FIXTURE(Files, "what is inserted is quoted to suit the word") {
  CHECK(completed("a tw") == "a two\\ words/");
  CHECK(completed("a two\\") == "a two\\ words/");
  CHECK(completed("a 'tw") == "a 'two words/");
  CHECK(completed("a i") == "a it\\'s\\ \\$5 ");
  CHECK(completed("a 'i") == "a 'it'\\''s $5' ");
  CHECK(completed("a \"i") == "a \"it's \\$5\" ");
  CHECK(completed("a x") == "a x'\n'y ");
}

TEST_CASE_FIXTURE(Files, "variables") {
  CHECK(completed("a $H") == "a $HOME");
  CHECK(completed("a \"${H") == "a \"${HOME}");
  CHECK(completed("a '$H") == "a '$H");
}

TEST_CASE_FIXTURE(Files, "a tilde is followed by a user, and only then stands for a home") {
  CHECK(completed("a ~roo") == "a ~root/");
  CHECK(completed("a >~roo") == "a >~root/");
  CHECK(completed("x=~roo") == "x=~root/");
  CHECK(completed("a b~roo") == "a b~roo");
  CHECK(completed("a '~roo") == "a '~roo");
  CHECK(completed("a ~no-such-user/") == "a ~no-such-user/");
  CHECK(completed("a ~root bi") == "a ~root bin/");
}

TEST_CASE_FIXTURE(Files, "a word is expanded as a pattern, in which quotes count") {
  CHECK(expanded("a dat") == "a [data/][date]");
  CHECK(expanded("a;b >*/t?ol") == "a;b >[bin/tool]");
  CHECK(expanded("a d*/") == "a [data/]");
  CHECK(expanded("a 'two w") == "a [two words/]");
  CHECK(expanded("a \"it's \\$") == "a [it's $5]");
  CHECK(expanded("a 'd*'") == "a ");
  CHECK(expanded("a d\\?") == "a ");
  CHECK(expanded("a ~/l") == "a [HOME/link/]");
  CHECK(expanded("a $HOME") == "a [HOME/]");
  CHECK(expanded("a ~").starts_with("a [HOME/bin/]"));
}

TEST_CASE("names run down the columns") {
  const CString names[] = {"a", "日本", "c\033", "d", "e"};
  CHECK(in_columns(names, 13) == "a     d\n日本  e\nc^[\n");
  CHECK(in_columns(std::span(names, 2), 2) == "a\n日本\n");
}

}  // namespace
}  // namespace simi::interactive
