// Atomics for a gang. The lanes' updates take effect in the order of the lanes.
#pragma once

#include "translator/block/WidenMemory.h"

namespace cuport::block {

void widenAtomic(GangValues &values, LaneArrays &arrays, MemoryWidener &memory,
                 llvm::Instruction &access, llvm::Value *mask);

} // namespace cuport::block
