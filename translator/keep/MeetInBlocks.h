#pragma once

#include <llvm/ADT/StringMap.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuport::keep {

/// OpenCL has barriers only for all threads of a block, and no warps. This reshapes the kernels
/// that `skipsWholeWarps` names until all threads come to each barrier and warp operation, and has
/// the latter go through local memory. The map says whether a warp's lanes always come together.
///
/// The module must be finished. If the result is false, it is left unusable.
bool meetInBlocks(llvm::Module &module, const llvm::StringMap<bool> &skipsWholeWarps);

/// Whether that was right only for blocks whose rows are whole warps.
bool countsOnWholeWarps(llvm::Function &function);

} // namespace cuport::keep
