// A shared array in which each thread has a row, as in `tile[threadIdx.x][k]`, is stored by columns
// where that lets a gang's accesses be neighbours.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Returns whether it changed anything.
bool transposeSharedArrays(llvm::Function &kernel);

} // namespace cuport::block
