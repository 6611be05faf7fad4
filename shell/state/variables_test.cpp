#include "shell/state/variables.h"

#include <map>
#include <set>

#include "shell/base/text.h"
#include "shell/unit_tests/support.h"

namespace simi {
namespace {

using Entries = std::set<std::string>;

constexpr const char* kInherited[] = {"HOME=/first", "odd-name=1", "EMPTY=", "HOME=/home", nullptr};

class Store : VariableRoles {
 public:
  Store() { variables.import(kInherited); }

  SymbolRef symbol(std::string_view name) { return {variables.names(), name}; }
  void set(std::string_view name, std::string_view value) { REQUIRE(variables.assign(name, value)); }
  Result<> append(std::string_view name, std::string_view text) {
    return Variables::Extension(variables, symbol(name)).finish(text);
  }
  std::string get(std::string_view name) {
    const std::string_view value = variables.value_of(name);
    return value.data() ? value.data() : "unset";
  }
  Entries environment() {
    Entries entries;
    for (const char* const* entry = variables.environment(); *entry; ++entry) entries.insert(*entry);
    return entries;
  }

  bool allexport = false;
  Variables variables{*this, allexport};
  std::string announced;  // The latest value of a variable with a role.

 private:
  void variable_changed(Role /*role*/, const Variable& variable) override { announced = variable.value(); }
  void compute_variable(Role /*role*/, Buffer& value) override { value.append(Decimal(++computed_)); }

  int computed_ = 0;
};

TEST_CASE_FIXTURE(Store, "an empty variable is set, and an unset one leaves no name behind") {
  set("x", "");
  CHECK(get("x").empty());
  REQUIRE(variables.unset(symbol("x")));
  CHECK(get("x") == "unset");
  CHECK_FALSE(variables.names().find("x"));
}

TEST_CASE_FIXTURE(Store, "a read-only variable refuses every change, by name") {
  set("x", "1");
  variables.set_readonly(symbol("x"));
  CHECK(variables.assign("x", "2").error().message() == "x: is read only");
  CHECK_FALSE(append("x", "2"));
  CHECK_FALSE(variables.assign_number(symbol("x"), 2));
  CHECK_FALSE(variables.unset(symbol("x")));
  CHECK(get("x") == "1");
}

TEST_CASE_FIXTURE(Store, "only a name can be assigned") {
  CHECK(variables.assign("a-b", "1").error().message() == "a-b: bad variable name");
}

TEST_CASE_FIXTURE(Store, "a remembered number goes when the text changes") {
  REQUIRE(variables.assign_number(symbol("x"), -12));
  CHECK(variables.read(symbol("x")).has_number);
  REQUIRE(append("x", "3"));
  CHECK(get("x") == "-123");
  CHECK_FALSE(variables.read(symbol("x")).has_number);
}

TEST_CASE_FIXTURE(Store,
                  "appending moves a value a logarithmic number of times, and a short one frees the room") {
  const SymbolRef x = symbol("x");
  std::set<uint32_t> capacities;
  for (int i = 0; i < 100000 && append("x", "a"); ++i) capacities.insert(variables.read(x).capacity);
  CHECK(variables.read(x).size == 100000);
  CHECK(capacities.size() < 40);
  set("x", "a");
  CHECK(variables.read(x).capacity < 100);
}

TEST_CASE_FIXTURE(Store,
                  "an extension adds to the value that it began with, or if abandoned changes nothing") {
  set("x", "old");
  { const Variables::Extension abandoned(variables, symbol("x")); }
  CHECK(get("x") == "old");
  Variables::Extension extension(variables, symbol("x"));
  set("x", "new");
  REQUIRE(extension.finish("er"));
  CHECK(get("x") == "older");
}

TEST_CASE_FIXTURE(Store, "the environment has the last of two entries, and entries that are no variables") {
  CHECK(environment() == Entries{"EMPTY=", "HOME=/home", "odd-name=1"});
  REQUIRE(append("HOME", "/me"));
  REQUIRE(variables.unset(symbol("EMPTY")));
  CHECK(environment() == Entries{"HOME=/home/me", "odd-name=1"});
}

TEST_CASE_FIXTURE(Store, "under allexport an assignment exports") {
  set("before", "1");
  allexport = true;
  set("after", "2");
  CHECK_FALSE(environment().contains("before=1"));
  CHECK(environment().contains("after=2"));
}

TEST_CASE_FIXTURE(Store, "the end of a scope restores a local's value and attributes, and tells the shell") {
  variables.predefine("IFS", Role::kIfs, "outer");
  {
    const Variables::Scope scope(variables);
    variables.make_local(symbol("IFS"));
    CHECK(variables.is_local_since(0, symbol("IFS")));
    CHECK_FALSE(variables.is_local_since(1, symbol("IFS")));
    set("IFS", "inner");
    variables.set_readonly(symbol("IFS"));
    CHECK(announced == "inner");
  }
  CHECK(announced == "outer");
  CHECK(variables.assign("IFS", "again"));
}

TEST_CASE_FIXTURE(Store, "a variable is computed until it is assigned, but RANDOM until it is unset") {
  variables.predefine("LINENO", Role::kLineno);
  variables.predefine("RANDOM", Role::kRandom);
  CHECK(get("LINENO") == "1");
  CHECK(get("LINENO") == "2");
  set("LINENO", "x");
  set("RANDOM", "x");
  CHECK(get("LINENO") == "x");
  CHECK(get("RANDOM") == "3");
  REQUIRE(variables.unset(symbol("RANDOM")));
  CHECK(get("RANDOM") == "unset");
}

// Makes random changes in nested scopes and transactions, both to the variables and to a map that is copied.
class ModelledStore : public Store {
 public:
  void run(int depth) {
    Model outer;  // The entries that locals hide.
    {
      const Variables::Scope scope(variables);
      for (int step = 0; step < 12; ++step) {
        const std::string name = dice_.pick(kNames);
        const size_t roll = dice_.below(depth > 0 ? 12 : 9);
        if (roll < 7) {
          change(name, roll);
        } else if (roll < 9) {
          variables.make_local(symbol(name));
          outer.emplace(name, model_[name]);
        } else if (roll < 10) {
          run(depth - 1);
        } else {
          run_in_transaction(depth - 1, name);
        }
        compare();
      }
    }
    for (const auto& [name, entry] : outer) model_[name] = entry;
  }

 private:
  struct Entry {
    std::optional<std::string> value;
    bool exported = false;
  };
  using Model = std::map<std::string, Entry>;
  static constexpr const char* kNames[] = {"a", "b", "HOME"};

  void run_in_transaction(int depth, const std::string& local) {
    const ScopedValue restore(model_, model_);
    const Variables::Transaction transaction(variables);
    if (dice_.below(2)) variables.make_local(symbol(local));
    run(depth);
  }

  void change(const std::string& name, size_t roll) {
    Entry& entry = model_[name];
    const std::string text(dice_.below(40), static_cast<char>('a' + dice_.below(26)));
    if (roll < 2) {
      set(name, text);
      entry.value = text;
    } else if (roll < 4) {
      REQUIRE(append(name, text));
      entry.value = entry.value.value_or("") + text;
    } else if (roll < 6) {
      entry.exported = roll == 4;
      variables.set_exported(symbol(name), entry.exported);
    } else {
      REQUIRE(variables.unset(symbol(name)));
      entry = {};
    }
  }

  void compare() {
    Entries exported{"EMPTY=", "odd-name=1"};
    for (const auto& [name, entry] : model_) {
      const std::string value = entry.value.value_or("unset");
      REQUIRE(get(name) == value);
      if (entry.exported && entry.value) exported.insert(join({name, "=", value}));
    }
    REQUIRE(environment() == exported);
  }

  testing::Dice dice_{1};
  Model model_{{"HOME", {"/home", true}}};
};

TEST_CASE_FIXTURE(ModelledStore, "scopes and transactions in any nesting undo exactly their own changes") {
  for (int round = 0; round < 30; ++round) run(3);
  for (Symbol* symbol : variables.names().sorted()) {
    const SymbolRef name(symbol);
    name->slot<Variable>().readonly = false;
    REQUIRE(variables.unset(name));
  }
  CHECK(variables.names().sorted().empty());
}

}  // namespace
}  // namespace simi
