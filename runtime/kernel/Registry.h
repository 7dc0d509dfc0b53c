// Finds kernels and variables by the host addresses that stand for them.
#pragma once

#include "runtime/kernel/Kernel.h"

namespace cuport::runtime {

Module *registerModule(const void *imageStart);
void unregisterModule(Module *module);
void registerKernel(Module *module, const void *stub, const char *name);
void registerVariable(Module *module, void *hostVariable, const char *name);

std::shared_ptr<Kernel> kernelOf(const void *stub);
/// Several modules may each have a `static` kernel of one name.
std::vector<const void *> stubsNamed(const std::string &name);
/// Also finds a kernel that only other kernels launch, and that has no stub.
std::shared_ptr<Kernel> kernelNamed(Module &module, const std::string &name);
/// How Clang spells a `static` variable at global scope; nvcc leaves its name as it is.
std::string staticName(std::string_view name);
/// The host's variable with this name at global scope, or null.
const void *findVariable(std::string_view name);
Allocation variableOf(const void *hostVariable, Device &device);
/// Makes the `__managed__` variables known by their addresses, which a program can take without
/// asking the runtime. It costs nothing once that is done.
void adoptManagedVariables(Device &device);
/// Whether any kernel has a loop that waits for a value in memory.
bool hasWaitingKernel();
bool isVariable(const void *hostVariable);
void unloadModulesFrom(Device &device);

} // namespace cuport::runtime
