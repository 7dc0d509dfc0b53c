// Chooses the transformations for a kernel's thread form. docs/optimizer.md lists them.
#pragma once

#include "translator/analyze/KernelFacts.h"
#include "translator/optimize/Notes.h"
#include "translator/support/Draft.h"

namespace cuport {

using TunedSink = llvm::function_ref<void(Draft &, const image::Variant &, const Notes &)>;

/// Hands `sink` the variants that should beat `general` where their conditions hold, best first.
/// They have their address spaces, and still hold LLVM's atomics and NVVM's warp operations.
void tuneForGpus(llvm::Function &kernel, const KernelFacts &facts, const image::Variant &general,
                 TunedSink sink);

} // namespace cuport
