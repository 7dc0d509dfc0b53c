#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Makes a loop that waits for another thread yield now and then, as GPUs since Volta do; lanes
/// that have left it then wait for the rest at the next warp operation that names them.
void insertYields(llvm::Function &kernel);

/// Rewrites warp operations with the Permute and Vote markers. A gang runs in lockstep, so a warp
/// barrier needs no code.
void lowerWarpOperations(llvm::Function &kernel);

} // namespace cuport::block
