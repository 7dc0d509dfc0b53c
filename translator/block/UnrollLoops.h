// The loops that the block form unrolls, since a driver could not do it once they are vectors.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// A shuffle whose distance is a constant is one instruction.
void unrollShuffleLoops(llvm::Function &kernel);

/// Short loops through a thread's own array, which can then live in registers, or through elements
/// that each lane has side by side, which can then move together. Returns whether there were any.
bool unrollArrayLoops(llvm::Function &kernel);

/// Where each lane walks along a row of its own, a cache line's worth of iterations can load rows
/// whole. The order of a thread's arithmetic stays as it is.
void unrollRowLoops(llvm::Function &kernel);

} // namespace cuport::block
