#pragma once

#include "translator/lower/builder/Emitter.h"
#include "translator/support/PassContext.h"

namespace cuport {

/// What a thread does at a barrier: only be counted, wait, or wait and learn how many voted.
enum class BarrierUse : uint8_t { Arrive, Wait, Count };

/// Emits a marker for PTX's barrier number `id`. It opens at `count` threads, or at all if that is
/// null. Only `Count` has a `vote` and a result.
Term meetAtBarrier(Emitter &emit, BarrierUse use, llvm::Value *id, llvm::Value *count,
                   llvm::Value *vote = nullptr);

/// Replaces those markers, since OpenCL has only one barrier, at which all wait. The others become
/// words of shared memory that warps poll, but on NVIDIA's driver.
void lowerNamedBarriers(llvm::Module &module, PassContext &context);

} // namespace cuport
