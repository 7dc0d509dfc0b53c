// Finds kernels and variables by the host addresses that stand for them.
#pragma once

#include "runtime/kernel/Kernel.h"

namespace cuport::runtime {

Module *registerModule(const void *imageStart);
void unregisterModule(Module *module);
void registerKernel(Module *module, const void *stub, const char *name);
void registerVariable(Module *module, void *hostVariable, const char *name);

std::shared_ptr<Kernel> kernelOf(const void *stub);
Allocation variableOf(const void *hostVariable, Device &device);
bool isVariable(const void *hostVariable);
void unloadModulesFrom(Device &device);

} // namespace cuport::runtime
