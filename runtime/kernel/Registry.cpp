#include "runtime/kernel/Registry.h"

#include "runtime/device/Devices.h"
#include "runtime/support/Immortal.h"

#include <algorithm>
#include <unordered_map>

namespace cuport::runtime {
namespace {

struct Entry {
  std::shared_ptr<Module> module;
  std::string name;
  std::shared_ptr<Kernel> kernel; ///< Made on first use.
};

/// A template's stub or variable has one address, but every module that uses it registers it.
using Entries = std::unordered_multimap<const void *, Entry>;

struct Registry {
  std::mutex mutex;
  std::unordered_map<Module *, std::shared_ptr<Module>> modules;
  Entries kernels, variables;
  std::atomic<bool> hasUnadoptedVariables = false;
};

} // namespace

Module *registerModule(const void *imageStart) {
  Registry &registry = immortal<Registry>();
  const auto module = std::make_shared<Module>(imageStart);
  const std::lock_guard lock(registry.mutex);
  registry.modules.emplace(module.get(), module);
  return module.get();
}

void unregisterModule(Module *module) {
  for (Device *device : startedDevices()) {
    const auto driverLock = lockUnsafeDrivers();
    device->quiesce();
    module->unloadFrom(*device);
  }
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  auto isOfModule = [&](const auto &entry) { return entry.second.module.get() == module; };
  std::erase_if(registry.kernels, isOfModule);
  std::erase_if(registry.variables, isOfModule);
  registry.modules.erase(module);
}

void registerKernel(Module *module, const void *stub, const char *name) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  registry.kernels.emplace(stub, Entry{registry.modules.at(module), name});
}

void registerVariable(Module *module, void *hostVariable, const char *name) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  registry.variables.emplace(hostVariable, Entry{registry.modules.at(module), name});
  // The host may read a managed variable before it makes any CUDA call.
  if (const auto index = module->findSymbol(name);
      index && module->outline().symbols[*index].isManaged) {
    module->placeManagedSymbol(*index, hostVariable);
    registry.hasUnadoptedVariables = true;
  }
}

std::shared_ptr<Kernel> kernelOf(const void *stub) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const auto [first, last] = registry.kernels.equal_range(stub);
  for (auto found = first; found != last; ++found)
    if (found->second.kernel) return found->second.kernel;
  for (auto found = first; found != last; ++found) {
    Entry &entry = found->second;
    if (const auto index = entry.module->findKernel(entry.name))
      return entry.kernel = std::make_shared<Kernel>(entry.module, *index, stub);
  }
  require(stub, "the function is null", cudaErrorInvalidDeviceFunction);
  require(first != last, "the function is not a kernel", cudaErrorInvalidResourceHandle);
  failAndExplain(cudaErrorInvalidDeviceFunction,
                 join("the program has no device code for kernel ", first->second.name,
                      "; is its definition or its launch hidden from the device compilation?"));
}

std::vector<const void *> stubsNamed(const std::string &name) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  std::vector<const void *> stubs;
  for (const auto &[stub, entry] : registry.kernels)
    if (entry.name == name && entry.module->findKernel(name)) stubs.push_back(stub);
  return stubs;
}

std::shared_ptr<Kernel> kernelNamed(Module &module, const std::string &name) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  auto found = std::ranges::find_if(registry.kernels, [&](const auto &each) {
    return each.second.module.get() == &module && each.second.name == name;
  });
  const size_t index = module.findKernel(name).value_or(SIZE_MAX);
  if (found == registry.kernels.end())
    found = registry.kernels.emplace(&module.outline().kernels.at(index),
                                     Entry{registry.modules.at(&module), name});
  Entry &entry = found->second;
  if (!entry.kernel) entry.kernel = std::make_shared<Kernel>(entry.module, index, found->first);
  return entry.kernel;
}

std::string staticName(std::string_view name) { return join("_ZL", name.size(), name); }

const void *findVariable(std::string_view name) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const std::string asStatic = staticName(name);
  const void *found = nullptr;
  for (const auto &[hostVariable, entry] : registry.variables) {
    if (entry.name != name && entry.name != asStatic) continue;
    require(!found || found == hostVariable, "several variables have the name",
            cudaErrorDuplicateVariableName);
    found = hostVariable;
  }
  return found;
}

Allocation variableOf(const void *hostVariable, Device &device) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const auto [first, last] = registry.variables.equal_range(hostVariable);
  for (auto found = first; found != last; ++found)
    if (const auto index = found->second.module->findSymbol(found->second.name))
      return found->second.module->symbolOn(device, *index);
  fail(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable");
}

void adoptManagedVariables(Device &device) {
  Registry &registry = immortal<Registry>();
  if (!registry.hasUnadoptedVariables) return;
  const std::lock_guard lock(registry.mutex);
  for (const auto &[handle, module] : registry.modules) module->adoptManagedSymbols(device);
  registry.hasUnadoptedVariables = false;
}

bool hasWaitingKernel() {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  return std::ranges::any_of(registry.modules,
                             [](const auto &entry) { return entry.second->hasWaitingKernel(); });
}

bool isVariable(const void *hostVariable) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  return registry.variables.contains(hostVariable);
}

void unloadModulesFrom(Device &device) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  for (const auto &[handle, module] : registry.modules) module->unloadFrom(device);
  registry.hasUnadoptedVariables = true;
}

} // namespace cuport::runtime
