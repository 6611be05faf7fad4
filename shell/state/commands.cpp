#include "shell/state/commands.h"

namespace simi {
namespace {

// The caller must hold a reference to `name`.
void changed(Symbol* name) {
  CommandEntry& entry = name->slot<CommandEntry>();
  const bool is_in_use = entry.function || entry.alias || entry.location;
  if (std::exchange(entry.holds_name, is_in_use) != is_in_use) is_in_use ? name->retain() : name->release();
}

}  // namespace

Commands::~Commands() {
  // A function's tree holds names of this table, so all are kept until the table itself ends.
  names_.for_each([](Symbol* name) { name->retain(); });
  names_.for_each([](Symbol* name) { name->slot<CommandEntry>().~CommandEntry(); });
}

const CommandEntry* Commands::find(std::string_view name) const {
  Symbol* const symbol = names_.find(name);
  return symbol ? &symbol->slot<CommandEntry>() : nullptr;
}

void Commands::set_function(std::string_view name, std::unique_ptr<Function> function) {
  const SymbolRef symbol(names_, name);
  symbol->slot<CommandEntry>().function.swap(function);
  changed(symbol);
}

void Commands::set_alias(std::string_view name, std::optional<std::string_view> value) {
  const SymbolRef symbol(names_, name);
  std::unique_ptr<std::string>& alias = symbol->slot<CommandEntry>().alias;
  alias_count_ += size_t{value.has_value()} - size_t{alias != nullptr};
  alias = value ? std::make_unique<std::string>(*value) : nullptr;
  changed(symbol);
}

std::optional<std::string_view> Commands::find_alias(std::string_view name) const {
  const CommandEntry* entry = alias_count_ > 0 ? find(name) : nullptr;
  if (!entry || !entry->alias) return std::nullopt;
  return *entry->alias;
}

std::unique_ptr<Location> Commands::set_location(Symbol* name, std::unique_ptr<Location> location) {
  has_relative_location_ |= location && !location->path.starts_with('/');
  name->slot<CommandEntry>().location.swap(location);
  changed(name);
  return location;
}

void Commands::forget_relative_locations() {
  if (!std::exchange(has_relative_location_, false)) return;
  Arena held;
  for (Symbol* name : held.hold_sorted(names_)) {
    const Location* location = name->slot<CommandEntry>().location.get();
    if (location && !location->path.starts_with('/')) set_location(name, nullptr);
  }
}

}  // namespace simi
