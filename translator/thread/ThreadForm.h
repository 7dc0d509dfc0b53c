// One work-item for each CUDA thread: the form for GPUs, and for people to read.
#pragma once

#include "translator/support/Draft.h"

namespace cuport {

/// Hands the thread form of a lowered kernel to `sink`, best variant first.
void makeThreadForm(llvm::Function &kernel, Wanted wanted, VariantSink sink);

} // namespace cuport
