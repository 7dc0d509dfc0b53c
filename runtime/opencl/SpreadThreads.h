#pragma once

#include "runtime/opencl/Context.h"

namespace cuport::runtime {

/// With few cores, Linux often wakes all of a driver's threads on one, and moves them only after
/// milliseconds, when most kernels have ended. This binds each thread to a core of its own, if
/// there are just as many as the process may use.
void spreadDriverThreads(const Context &context);

} // namespace cuport::runtime
