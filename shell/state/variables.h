// Shell variables (XCU 2.5.3). Each lives in the slot of its interned name, and every change goes through
// one place, which can record how to undo it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shell/base/buffer.h"
#include "shell/base/list.h"
#include "shell/base/result.h"
#include "shell/base/symbol.h"

namespace simi {

// What a variable means to the shell itself.
enum class Role : uint8_t {
  kNone,
  // The shell acts on a change.
  kIfs,
  kPath,
  kOptind,
  kLocale,
  // The value is computed when it is read, until the variable is unset or, but for RANDOM, assigned.
  kRandom,
  kLineno,
  kFuncname,
  kEpochSeconds,
  kEpochRealtime,
};

struct Variable {
  char* data;  // Null if unset, and otherwise followed by a NUL.
  uint32_t size;
  uint32_t capacity;  // 0 while `data` is borrowed, from the environment or from an undo record.
  int64_t number;
  uint32_t saved_in;    // The transaction that can already restore this variable.
  uint32_t local_rank;  // How many locals there were once it was last made one.
  Role role;
  bool has_number;  // The value is `number` in decimal.
  bool exported;
  bool readonly : 1;
  bool holds_name : 1;  // It is not blank, and so keeps its symbol alive.

  [[nodiscard]] CString value() const { return CString::terminated(data, size); }
};

class VariableRoles {
 public:
  virtual void variable_changed(Role role, const Variable& variable) = 0;
  virtual void compute_variable(Role role, Buffer& value) = 0;

 protected:
  ~VariableRoles() = default;
};

class Variables : Pinned {
 public:
  static constexpr size_t kLargestValue = size_t{1} << 31;

  Variables(VariableRoles& roles, const bool& allexport) : roles_(roles), allexport_(allexport) {}
  ~Variables();

  SymbolTable& names() { return names_; }

  [[gnu::always_inline]] const Variable& read(Symbol* name) {
    const Variable& variable = name->slot<Variable>();
    if (variable.role >= Role::kRandom) [[unlikely]]
      compute(name);
    return variable;
  }
  // Empty, and with null data, if the variable is unset.
  CString value_of(std::string_view name);

  // `value` must not be the variable's own.
  Result<> assign(Symbol* name, std::string_view value);
  Result<> assign(std::string_view name, std::string_view value);
  Result<> assign_number(Symbol* name, int64_t number);

  Result<> unset(Symbol* name);
  void set_exported(Symbol* name, bool exported);
  void set_readonly(Symbol* name);

  // Takes the strings as they are, without a copy.
  void import(const char* const* environment);
  // Gives a role to a variable, and a value that outlives it to one that has none.
  void predefine(std::string_view name, Role role, const char* default_value = nullptr);
  const char* const* environment();

  // Saves a variable until its scope ends, as `local` and the assignments before a command do.
  void make_local(Symbol* name);
  [[nodiscard]] size_t local_count() const { return locals_.size(); }
  static bool is_local_since(size_t count, Symbol* name) { return name->slot<Variable>().local_rank > count; }
  void unwind_locals(size_t count) {
    if (locals_.size() > count) restore(locals_, count);
  }

  class Scope : Pinned {
   public:
    explicit Scope(Variables& variables) : variables_(variables), count_(variables.local_count()) {}
    ~Scope() { variables_.unwind_locals(count_); }
    // Leaves the locals in place, for the EXIT trap of a shell that is ending.
    void keep() { count_ = SIZE_MAX; }

   private:
    Variables& variables_;
    size_t count_;
  };

  // Assigns the value that a variable has now, followed by text that is yet to be expanded. Unless that
  // expansion changes the variable, the value is not copied.
  class Extension : Pinned {
   public:
    Extension(Variables& variables, Symbol* name);
    ~Extension();
    Result<> finish(std::string_view text);

   private:
    bool give_back();

    Variables& variables_;
    Symbol* name_;
    Variable start_;  // Owns the value, which the variable borrows meanwhile.
  };

  // Undoes, when it ends, every change made since it began.
  class Transaction : Pinned {
   public:
    explicit Transaction(Variables& variables);
    ~Transaction();

   private:
    Variables& variables_;
    size_t local_count_;
    size_t log_size_;
    uint32_t outer_;
  };
  // In a process that will never return from the open transactions.
  void stop_logging() { transaction_ = 0; }

 private:
  struct Saved {
    Symbol* name;
    Variable variable;
  };

  Variable& edit(Symbol* name);
  void changed(Symbol* name);
  void save(List<Saved>& stack, Symbol* name);
  void restore(List<Saved>& stack, size_t count);
  Result<> write(Symbol* name, size_t kept, std::string_view text);
  void compute(Symbol* name);

  SymbolTable names_{sizeof(Variable)};
  VariableRoles& roles_;
  const bool& allexport_;
  List<Saved> locals_;
  List<Saved> log_;
  uint32_t transaction_ = 0;
  uint32_t last_transaction_ = 0;

  const char* const* inherited_ = nullptr;
  bool environment_is_stale_ = true;
  Buffer environment_text_;
  List<const char*> environment_;
};

}  // namespace simi
