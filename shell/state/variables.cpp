#include "shell/state/variables.h"

#include <cstring>

#include "shell/base/text.h"

namespace simi {
namespace {

void free_value(Variable& variable) {
  if (variable.capacity > 0) ::operator delete (variable.data, size_t{variable.capacity});
}

// Replaces what follows the first `kept` bytes of the value.
void store(Variable& variable, size_t kept, std::string_view text) {
  const size_t size = kept + text.size();
  const bool wastes_memory = variable.capacity > 4096 && variable.capacity / 4 > size;
  if (size >= variable.capacity || wastes_memory) {
    const size_t capacity = (size + kept / 2 + 16) & ~size_t{15};
    char* const data = static_cast<char*>(::operator new(capacity));
    copy_bytes(data, variable.data, kept);
    free_value(variable);
    variable.data = data;
    variable.capacity = capacity;
  }
  copy_bytes(variable.data + kept, text.data(), text.size());
  variable.data[size] = '\0';
  variable.size = size;
  variable.has_number = false;
}

void borrow(Variable& variable, const char* value) {
  variable.data = const_cast<char*>(value);  // Never written: its capacity is 0.
  variable.size = std::strlen(value);
}

// The length of the name in an environment entry, or 0 if the shell cannot hold it as a variable.
size_t entry_name_length(const char* entry) {
  size_t length = 0;
  while (is_name_char(entry[length])) ++length;
  return entry[length] == '=' && !is_digit(entry[0]) ? length : 0;
}

Error read_only(const Symbol* name) { return error(name->name(), "is read only"); }

}  // namespace

Variables::~Variables() {
  for (List<Saved>* stack : {&locals_, &log_}) {
    for (Saved& saved : *stack) free_value(saved.variable);
  }
  names_.for_each([](Symbol* name) { free_value(name->slot<Variable>()); });
}

CString Variables::value_of(std::string_view name) {
  Symbol* const symbol = names_.find(name);
  return symbol ? read(symbol).value() : CString();
}

// Every change starts with this, and ends with `changed`.
Variable& Variables::edit(Symbol* name) {
  Variable& variable = name->slot<Variable>();
  if (variable.saved_in != transaction_ && transaction_ != 0) save(log_, name);
  return variable;
}

// The caller must hold a reference to `name`.
void Variables::changed(Symbol* name) {
  Variable& variable = name->slot<Variable>();
  environment_is_stale_ |= variable.exported;
  if (variable.role != Role::kNone) roles_.variable_changed(variable.role, variable);
  const bool is_in_use =
      variable.data || variable.exported || variable.readonly || variable.role != Role::kNone;
  if (is_in_use == variable.holds_name) return;
  variable.holds_name = is_in_use;
  is_in_use ? name->retain() : name->release();
}

Result<> Variables::write(Symbol* name, size_t kept, std::string_view text) {
  if (name->slot<Variable>().readonly) [[unlikely]]
    return read_only(name);
  if (kept + text.size() > kLargestValue) [[unlikely]] {
    return error(name->name(), "not enough space: a value is limited to 2 GiB");
  }
  Variable& variable = edit(name);
  store(variable, kept, text);
  variable.exported |= allexport_;
  if (variable.role > Role::kRandom) variable.role = Role::kNone;
  changed(name);
  return {};
}

Result<> Variables::assign(Symbol* name, std::string_view value) { return write(name, 0, value); }

Result<> Variables::assign(std::string_view name, std::string_view value) {
  if (!is_name(name)) return error(name, "bad variable name");
  return assign(SymbolRef(names_, name), value);
}

Result<> Variables::assign_number(Symbol* name, int64_t number) {
  SIMI_TRY(write(name, 0, Decimal(number)));
  name->slot<Variable>().number = number;
  name->slot<Variable>().has_number = true;
  return {};
}

Variables::Extension::Extension(Variables& variables, Symbol* name)
    : variables_(variables), name_(name), start_(variables.edit(name)) {
  name->slot<Variable>().capacity = 0;
}

Variables::Extension::~Extension() {
  if (start_.capacity > 0 && !give_back()) free_value(start_);
}

bool Variables::Extension::give_back() {
  Variable& variable = name_->slot<Variable>();
  if (variable.data != start_.data) return false;
  variable.capacity = std::exchange(start_.capacity, 0);
  return true;
}

Result<> Variables::Extension::finish(std::string_view text) {
  if (give_back()) return variables_.write(name_, start_.size, text);
  return variables_.assign(name_, join({start_.value(), text}));
}

Result<> Variables::unset(Symbol* name) {
  if (name->slot<Variable>().readonly) return read_only(name);
  Variable& variable = edit(name);
  environment_is_stale_ |= variable.exported;
  free_value(variable);
  const Role role = variable.role >= Role::kRandom ? Role::kNone : variable.role;
  variable = {.saved_in = variable.saved_in,
              .local_rank = variable.local_rank,
              .role = role,
              .holds_name = variable.holds_name};
  changed(name);
  return {};
}

void Variables::set_exported(Symbol* name, bool exported) {
  if (name->slot<Variable>().exported == exported) return;
  Variable& variable = edit(name);
  variable.exported = exported;
  environment_is_stale_ = true;
  if (variable.role == Role::kNone) changed(name);
}

void Variables::set_readonly(Symbol* name) {
  Variable& variable = edit(name);
  variable.readonly = true;
  if (variable.role == Role::kNone) changed(name);
}

[[gnu::noinline]] void Variables::compute(Symbol* name) {
  Variable& variable = edit(name);
  Buffer value;
  roles_.compute_variable(variable.role, value);
  store(variable, 0, value.view());
  environment_is_stale_ |= variable.exported;
}

// The record takes over the value, which the variable borrows until it is written.
void Variables::save(List<Saved>& stack, Symbol* name) {
  Variable& variable = name->slot<Variable>();
  name->retain();
  stack.push_back({name, variable});
  variable.capacity = 0;
  variable.saved_in = transaction_;
}

void Variables::restore(List<Saved>& stack, size_t count) {
  for (; stack.size() > count; stack.pop_back()) {
    const Saved& saved = stack.back();
    Variable& variable = saved.name->slot<Variable>();
    const bool holds_name = variable.holds_name;
    environment_is_stale_ |= variable.exported;
    free_value(variable);
    variable = saved.variable;
    variable.holds_name = holds_name;
    changed(saved.name);
    saved.name->release();
  }
}

void Variables::make_local(Symbol* name) {
  save(locals_, name);
  name->slot<Variable>().local_rank = locals_.size();
}

Variables::Transaction::Transaction(Variables& variables)
    : variables_(variables),
      local_count_(variables.locals_.size()),
      log_size_(variables.log_.size()),
      outer_(variables.transaction_) {
  variables.transaction_ = variables.last_transaction_ = variables.last_transaction_ % UINT32_MAX + 1;
}

Variables::Transaction::~Transaction() {
  variables_.restore(variables_.locals_, local_count_);
  variables_.restore(variables_.log_, log_size_);
  variables_.transaction_ = outer_;
}

void Variables::import(const char* const* environment) {
  for (inherited_ = environment; *environment; ++environment) {
    const size_t length = entry_name_length(*environment);
    if (length == 0) continue;
    Symbol* const name = names_.intern({*environment, length});
    Variable& variable = name->slot<Variable>();
    if (variable.holds_name) name->release();
    borrow(variable, *environment + length + 1);
    variable.exported = true;
    variable.holds_name = true;
  }
}

void Variables::predefine(std::string_view name, Role role, const char* default_value) {
  const SymbolRef symbol(names_, name);
  Variable& variable = symbol->slot<Variable>();
  variable.role = role;
  if (!variable.data && default_value) borrow(variable, default_value);
  changed(symbol);
}

const char* const* Variables::environment() {
  if (!std::exchange(environment_is_stale_, false)) return environment_.data();
  environment_text_.clear();
  environment_text_.trim();
  environment_.clear();
  names_.for_each([&](Symbol* name) {
    const Variable& variable = name->slot<Variable>();
    if (!variable.exported || !variable.data) return;
    environment_text_.append(name->name());
    environment_text_.push_back('=');
    environment_text_.append({variable.data, variable.size + size_t{1}});
  });
  for (std::string_view rest = environment_text_.view(); !rest.empty();) {
    environment_.push_back(take_until(rest, '\0').data());
  }
  // Entries such as `odd-name=1` pass through untouched.
  for (const char* const* entry = inherited_; *entry; ++entry) {
    if (entry_name_length(*entry) == 0) environment_.push_back(*entry);
  }
  environment_.push_back(nullptr);
  return environment_.data();
}

}  // namespace simi
