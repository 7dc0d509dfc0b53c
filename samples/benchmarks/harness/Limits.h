// The most that the device can do of the resource that bounds a benchmark.
#pragma once

#include "samples/benchmarks/harness/Plan.h"

#include <optional>

namespace cuport::bench {

/// A plan for limits.cl that moves as many bytes as `plan` does, or does as many operations.
std::optional<Plan> limitOf(const Plan &plan, bool isGpu);

/// The bytes that a memory-bound plan must read and write, or else its operations.
double workOf(const Plan &plan);

} // namespace cuport::bench
