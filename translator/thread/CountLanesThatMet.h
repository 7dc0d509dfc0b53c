#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Makes a vote of an `__activemask()` that follows `__syncwarp()`. NVIDIA's OpenCL compiler may
/// let lanes that met at the barrier run on apart, where nvcc's code has them together.
void countLanesThatMet(llvm::Function &kernel);

} // namespace cuport
