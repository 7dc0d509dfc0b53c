#pragma once

#include "translator/analyze/FlowOrder.h"

namespace cuport::block {

/// The blocks that some lanes may run without the others once they have parted at `branch`.
llvm::DenseSet<const llvm::BasicBlock *> sidesOf(llvm::BasicBlock *branch, const FlowOrder &flow);

} // namespace cuport::block
