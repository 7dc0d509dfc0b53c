// The work that a kernel starts. It runs once the kernel has ended, in the order in which it was
// asked for, and each piece with all that it starts in turn before the next.
#pragma once

#include "runtime/kernel/KernelLaunch.h"
#include "runtime/queue/Transfer.h"

#include <variant>

namespace cuport::runtime {

class Device;

using ChildWork = std::variant<KernelLaunch, Copy, Fill>;

/// Calls `run`, which must issue `parent` to `queue`, and returns what the kernel has asked for,
/// with tail launches last. `symbol` is where its image::kLaunchSymbol lies. `run` returns the
/// memory that lasts only as long as the kernel.
std::vector<ChildWork> collectChildren(Device &device, Queue &queue, const Kernel &parent,
                                       const Allocation &symbol,
                                       const std::function<std::vector<Allocation>()> &run);

/// Runs the children and their descendants. It may leave the last of them in the queue.
void runChildren(Device &device, Queue &queue, std::vector<ChildWork> children);

} // namespace cuport::runtime
