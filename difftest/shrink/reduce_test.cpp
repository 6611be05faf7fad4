#include "difftest/shrink/reduce.h"

#include <doctest/doctest.h>

#include "difftest/cases/text.h"
#include "difftest/shrink/symptom.h"
#include "shell/syntax/script.h"

namespace simi::difftest {
namespace {

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

using Predicate = std::function<bool(const std::string&)>;

struct TextOracle final : Oracle {
  explicit TextOracle(Predicate wanted) : wanted(std::move(wanted)) {}
  bool holds(const std::string& script, Likeness /*likeness*/, unsigned /*lane*/) override {
    return wanted(script);
  }
  Predicate wanted;
};

std::string reduce_by(const std::string& script, Predicate wanted, const ReduceOptions& options = {}) {
  TextOracle oracle(std::move(wanted));
  return reduce(script, oracle, options).script;
}

std::string reduce_to(const std::string& script, const char* needle) {
  return reduce_by(script, [&](const std::string& text) { return has(text, needle); });
}

TEST_CASE("a command is lifted out of any construct") {
  for (const char* script : {
           "if a; then b; else c; needle; fi",
           "f() { while a; do for i in 1 2; do needle; done; done; }",
           "case $x in a) b;; c) (d | needle && e) & ;; esac",
           "x=\"a${y:-$(b; needle 1 2 >f)}\" c",
           "eval 'a; needle'",
           "a <<E; needle\ntext\nE",
           "cat <<E\ntext $(needle)\nE",
       }) {
    CHECK(trim(reduce_to(script, "needle")) == "needle");
  }
}

TEST_CASE("a here-document stays with its operator, and goes with it") {
  const std::string script = "{ a <<A; b <<B\nfirst\nA\nsecond\nneedle\nB\nc; }\n";
  const std::string result = reduce_by(script, [](const std::string& text) {
    return has(text, "b <<B\n") && has(text, "needle\nB\n") && has(text, "<<A") == has(text, "\nA\n");
  });
  CHECK(result == "b <<B\nneedle\nB\n");
}

TEST_CASE("words are cut inside") { CHECK(reduce_to("echo a\"b $c ${v%x} d\"'e'", "${v%") == "echo ${v%}"); }

TEST_CASE("a redirection takes its plainest operator") {
  CHECK(reduce_to("a >>needle", ">needle").find(">>") == std::string::npos);
}

TEST_CASE("no cut leads to a script whose result is up to the shell") {
  const auto sets = [](const std::string& text) { return text.starts_with("set ") && has(text, "$v"); };
  CHECK(reduce_by("set -- $v", sets) == "set a $v");
  CHECK(reduce_to("f() { a; }", "f()").find_first_of("{(", 3) != std::string::npos);
}

TEST_CASE("only scripts that parse are tried, and few of them") {
  std::string script;
  for (int i = 0; i < 2000; ++i)
    script += i == 1234 ? "needle\n" : "if a\nthen b " + std::to_string(i) + "\nfi\n";
  int trials = 0;
  const std::string result = reduce_by(script, [&](const std::string& text) {
    ++trials;
    CHECK_FALSE(Script(text).error());
    return has(text, "needle");
  });
  CHECK(result == "needle\n");
  CHECK(trials < 50);
}

TEST_CASE("a script that does not parse is cut by lines and pieces") {
  CHECK(reduce_to("a\nif b; then\nc=(1 2)\nfi\nd\n", "c=(1 2)") == "c=(1 2)");
}

TEST_CASE("a number falls to the threshold at which the script is interesting") {
  const auto is_large = [](const std::string& text) {
    return text.starts_with("seq ") && std::strtol(&text[4], nullptr, 10) >= 137;
  };
  CHECK(reduce_by("seq 10000", is_large) == "seq 137");
}

// A script that has its long loop is slow. Only the trials that wait for one are counted.
struct SlowLoop final : Oracle {
  explicit SlowLoop(Predicate wanted) : wanted(std::move(wanted)) {}
  bool holds(const std::string& script, Likeness /*likeness*/, unsigned /*lane*/) override {
    if (has(script, "10000") && is_hurried) return false;
    slow_trials += has(script, "10000");
    return wanted(script);
  }
  void adopt(const std::string& script) override { is_slow = has(script, "10000"); }
  [[nodiscard]] std::chrono::milliseconds usual_time() const override {
    return std::chrono::seconds(is_slow ? 5 : 0);
  }
  Predicate wanted;
  bool is_slow = true;
  int slow_trials = 0;
};

TEST_CASE("a long loop goes without a slow trial") {
  const std::string script = "a\nwhile below 10000; do b; if at 7777; then c; needle; fi; done\nd\n";
  SlowLoop needs_the_round([](const std::string& text) {
    return has(text, "needle") && has(text, "while below 1") && has(text, "at 7777") == has(text, "10000");
  });
  SlowLoop needs_no_loop([](const std::string& text) {
    return has(text, "needle") && has(text, "while") == has(text, "10000");
  });
  for (SlowLoop* oracle : {&needs_the_round, &needs_no_loop}) {
    CHECK_FALSE(has(reduce(script, *oracle).script, "10000"));
    CHECK(oracle->slow_trials == 0);
  }
}

TEST_CASE("a value takes the place of its variable") {
  const auto passes_it = [](const std::string& text) {
    return has(text, "use needle") || (has(text, "v=needle") && has(text, "use $v"));
  };
  CHECK(trim(reduce_by("v=needle\nuse $v\n", passes_it)) == "use needle");
}

TEST_CASE("the result does not depend on the number of lanes") {
  const std::string script = "a one; if b; then c two; d one; fi\nfor i in 1 2; do e two; done\nf one two\n";
  const auto has_both = [](const std::string& text) { return has(text, "one") && has(text, "two"); };
  CHECK(reduce_by(script, has_both, {.lanes = 4}) == reduce_by(script, has_both));
}

TEST_CASE("a symptom is the first difference of each column, wherever it stands") {
  const auto printing = [](const char* output) {
    return Observation{.ending = Ending::kFinished, .output = output};
  };
  const Symptom symptom = symptom_of(printing("same\n<a>\nx\n"), printing("same\n<b>\ny\n"));
  CHECK(symptom == symptom_of(printing("a\n"), printing("b\n")));
  CHECK(symptom != symptom_of(printing("x\n"), printing("y\n")));
  CHECK(symptom_of(printing("a"), printing("a")) == Symptom());

  Observation writer = printing("");
  writer.tree["/case/file"] = {};
  CHECK(symptom_of(printing(""), writer) == Symptom{.path = "/case/file"});
}

}  // namespace
}  // namespace simi::difftest
