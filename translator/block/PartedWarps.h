// Finds the warp operations whose members may not all be there when a gang reaches them.
#pragma once

#include "translator/block/Layout.h"

#include <vector>

namespace llvm {
class CallInst;
class Function;
} // namespace llvm

namespace cuport::block {

/// A gang parts where only some of its lanes yield in a waiting loop, or where the two sides of a
/// branch reach different operations with one mask. It then stays parted until a barrier. The calls
/// come in the order of the code. The answer for the flat layout is safe in any other.
std::vector<llvm::CallInst *> operationsOfPartedWarps(llvm::Function &kernel, Layout layout);

} // namespace cuport::block
