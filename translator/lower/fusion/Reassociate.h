#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::fusion {

/// Orders the terms of sums as nvcc does: by how late their operands were loaded. To nvcc the
/// members of a copied `float2` or `float4` come from one load, so none is later than another.
void reassociateAsNvcc(llvm::Function &function);

} // namespace cuport::fusion
