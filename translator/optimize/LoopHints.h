#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Metadata.h>

namespace cuport {

/// Has the printer put `#pragma unroll 1` before the loop that `latch` closes.
inline void forbidUnrolling(llvm::Instruction &latch) {
  llvm::LLVMContext &context = latch.getContext();
  llvm::MDNode *hint =
      llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"));
  latch.setMetadata(llvm::LLVMContext::MD_loop,
                    llvm::makePostTransformationMetadata(context, nullptr, {}, {hint}));
}

} // namespace cuport
