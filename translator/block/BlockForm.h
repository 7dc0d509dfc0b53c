// One work-item for each CUDA block, with warps as vectors: the form for CPUs.
#pragma once

#include "translator/support/Draft.h"

namespace cuport {

/// Hands the block form of a lowered kernel to `sink`, best variant first.
void makeBlockForm(llvm::Function &kernel, Wanted wanted, VariantSink sink);

} // namespace cuport
