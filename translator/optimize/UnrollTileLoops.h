#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Asks the driver to unroll short nests of counted loops through shared memory whole, as nvcc
/// does. Only then can it join the loads of neighbouring rounds.
void unrollTileLoops(llvm::Function &kernel);

} // namespace cuport
