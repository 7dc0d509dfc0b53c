// Loading a program takes 0.5 ms on NVIDIA's driver and 30 ms on PoCL, even from a cache. That
// would fall into each kernel's first launch, which is often the one that a program times. So the
// cache remembers what each command has used, and the next run loads that when its device starts.
#pragma once

#include "runtime/kernel/Kernel.h"

namespace cuport::runtime {

/// Loads the programs that this command's last run used. Only the first call for a device works.
void loadUsualPrograms(Device &device);
/// Has the next run load this one.
void noteUsualProgram(const Kernel &kernel, const Program &program);

} // namespace cuport::runtime
