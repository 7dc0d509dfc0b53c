#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cuport::keep {

/// Has each warp operation, which all threads of a block must come to, call the helper that can
/// work through a local array. Kernels declare that array, and pass it on to functions. False if
/// there is no such helper.
bool passLanesThroughMemory(llvm::Module &module);

} // namespace cuport::keep
