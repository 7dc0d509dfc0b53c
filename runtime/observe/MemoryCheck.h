// The runtime's half of `cuport-cc --check`.
#pragma once

#include "runtime/image/KernelImage.h"
#include "runtime/queue/Queue.h"

namespace cuport::runtime {

class Device;

/// Tells a kernel of all allocations, calls `issue`, and waits. A bad access is reported, and fails
/// the device. `table` is where `symbol`, the kernel's image::kCheckSymbol, lies.
void runChecked(Device &device, Queue &queue, const image::Kernel &kernel,
                const image::Symbol &symbol, const Allocation &table,
                const std::function<void()> &issue);

} // namespace cuport::runtime
