// What LLVM's passes, and through `#pragma unroll` the driver, are told of a loop.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

namespace cuport {

constexpr llvm::StringLiteral kUnrollWhole = "llvm.loop.unroll.full";
constexpr llvm::StringLiteral kDoNotUnroll = "llvm.loop.unroll.disable";

inline llvm::MDNode *loopHint(llvm::LLVMContext &context, llvm::StringRef hint,
                              unsigned number = 0) {
  llvm::SmallVector<llvm::Metadata *, 2> parts{llvm::MDString::get(context, hint)};
  if (number)
    parts.push_back(llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), number)));
  return llvm::makePostTransformationMetadata(context, nullptr, {},
                                              {llvm::MDNode::get(context, parts)});
}

/// Replaces the hints that `loop` has.
inline void setHint(llvm::Loop &loop, llvm::StringRef hint, unsigned number = 0) {
  loop.setLoopID(loopHint(loop.getHeader()->getContext(), hint, number));
}

/// For the loop that `latch` closes.
inline void forbidUnrolling(llvm::Instruction &latch) {
  latch.setMetadata(llvm::LLVMContext::MD_loop, loopHint(latch.getContext(), kDoNotUnroll));
}

} // namespace cuport
