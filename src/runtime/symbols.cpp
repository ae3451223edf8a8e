#include "runtime/symbols.h"

#include <dlfcn.h>

#include <cstring>

namespace sateen::runtime {
namespace {

struct Symbol {
  std::shared_ptr<Module> module;
  std::string name;
};

struct Tables {
  std::shared_mutex mutex;
  std::unordered_multimap<Handle, std::shared_ptr<Function>> functions;
  std::unordered_multimap<Handle, Symbol> symbols;
  std::unordered_map<const Module*, std::vector<Handle>> addresses;
};

/// Whether `text` is the name of this variable at file scope, static or not.
bool names(std::string_view text, std::string_view symbol) {
  return symbol == text || symbol == fmt::format("_ZL{}{}", text.size(), text);
}

std::vector<Symbol> candidates(Handle address) {
  std::vector<Symbol> result;
  // Only what lies in a loaded object can be read without risk, and string literals do.
  Dl_info object;
  auto& tables = immortal<Tables>();
  {
    const std::shared_lock lock(tables.mutex);
    const auto [first, last] = tables.symbols.equal_range(address);
    for (auto entry = first; entry != last; ++entry) result.push_back(entry->second);
  }
  if (!result.empty() || !dladdr(address, &object)) return result;
  const auto* const start = static_cast<const char*>(address);
  const std::string_view text(start, strnlen(start, 256));
  const std::shared_lock lock(tables.mutex);
  for (const auto& [shadow, symbol] : tables.symbols)
    if (names(text, symbol.name)) result.push_back(symbol);
  return result;
}

}  // namespace

void register_function(const std::shared_ptr<Module>& module, Handle stub, std::string name) {
  auto& tables = immortal<Tables>();
  const std::scoped_lock lock(tables.mutex);
  tables.functions.emplace(stub, std::make_shared<Function>(module, std::move(name), stub));
  tables.addresses[module.get()].push_back(stub);
}

void register_symbol(const std::shared_ptr<Module>& module, Handle shadow, std::string name) {
  auto& tables = immortal<Tables>();
  const std::scoped_lock lock(tables.mutex);
  tables.symbols.emplace(shadow, Symbol{module, std::move(name)});
  tables.addresses[module.get()].push_back(shadow);
}

void unregister(const Module& module) {
  handles<Function>().remove_if([&](const Function& function) { return &function.module() == &module; });
  const auto erase = [&](auto& table, Handle address, auto module_of) {
    for (auto [entry, last] = table.equal_range(address); entry != last;)
      entry = module_of(entry->second) == &module ? table.erase(entry) : std::next(entry);
  };
  auto& tables = immortal<Tables>();
  const std::scoped_lock lock(tables.mutex);
  for (const Handle address : tables.addresses[&module]) {
    erase(tables.functions, address, [](const auto& function) { return &function->module(); });
    erase(tables.symbols, address, [](const Symbol& symbol) { return symbol.module.get(); });
  }
  tables.addresses.erase(&module);
}

std::shared_ptr<Function> find_function(Handle address) {
  auto& tables = immortal<Tables>();
  const std::shared_lock lock(tables.mutex);
  const auto found = tables.functions.find(address);
  if (found != tables.functions.end()) return found->second;
  return handles<Function>().at(address, Status::kInvalidFunction);
}

std::span<std::byte> find_symbol(Device& device, Handle symbol) {
  device.check();
  for (const Symbol& candidate : candidates(symbol))
    if (const auto index = candidate.module->find_variable(candidate.name))
      return candidate.module->variable(device, *index);
  // The host's address for a managed variable is the variable itself.
  const auto managed = find_allocation(symbol);
  if (!managed || managed->address != symbol || managed->owner != Owner::kRuntime ||
      managed->kind != MemoryKind::kManaged)
    fail(Status::kInvalidSymbol);
  return {managed->address, managed->bytes};
}

}  // namespace sateen::runtime
