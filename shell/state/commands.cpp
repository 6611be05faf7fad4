#include "shell/state/commands.h"

namespace simi {
namespace {

// An entry keeps its symbol alive while it holds anything. The caller must hold a reference too.
void changed(Symbol* name) {
  CommandEntry& entry = name->slot<CommandEntry>();
  const bool is_in_use = entry.function || entry.alias || entry.location;
  if (std::exchange(entry.holds_name, is_in_use) != is_in_use) is_in_use ? name->retain() : name->release();
}

void set_function(Symbol* name, const Command* body, Tree* tree, Symbol* source) {
  CommandEntry& entry = name->slot<CommandEntry>();
  if (entry.function) {
    entry.function_tree->release();
    entry.function_source->release();
  }
  entry.function = body;
  entry.function_tree = tree;
  entry.function_source = source;
  changed(name);
}

}  // namespace

const CommandEntry* Commands::find(std::string_view name) const {
  Symbol* const symbol = names_.find(name);
  return symbol ? &symbol->slot<CommandEntry>() : nullptr;
}

void Commands::define_function(std::string_view name, const Command& body, Tree& tree,
                               std::string_view source) {
  tree.retain();
  set_function(SymbolRef(names_, name), &body, &tree, names_.intern(source));
}

void Commands::unset_function(std::string_view name) {
  set_function(SymbolRef(names_, name), nullptr, nullptr, nullptr);
}

void Commands::set_alias(std::string_view name, std::optional<std::string_view> value) {
  const SymbolRef symbol(names_, name);
  std::string*& alias = symbol->slot<CommandEntry>().alias;
  alias_count_ += size_t{value.has_value()} - size_t{alias != nullptr};
  delete std::exchange(alias, value ? new std::string(*value) : nullptr);
  changed(symbol);
}

std::optional<std::string_view> Commands::find_alias(std::string_view name) const {
  const CommandEntry* entry = alias_count_ > 0 ? find(name) : nullptr;
  if (!entry || !entry->alias) return std::nullopt;
  return *entry->alias;
}

void Commands::remember_location(Symbol* name, std::string_view location, uint32_t generation) {
  CommandEntry& entry = name->slot<CommandEntry>();
  delete std::exchange(entry.location, location.empty() ? nullptr : new std::string(location));
  entry.location_generation = generation;
  changed(name);
}

}  // namespace simi
