// The lanes of a parted gang do a warp operation through memory: each posts its mask and value on
// its gang's board and yields, and goes on when all its members have come.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport::block {

constexpr uint64_t kBoardBytes = 576;

/// Lets `calls`, which are in the order of the code, take that way when members are missing.
void meetAcrossBranches(llvm::Function &kernel, llvm::ArrayRef<llvm::CallInst *> calls);

/// Those of the lanes that are `waiting` at `board` which can go on. The `spinning` ones may still
/// come; all others have ended or stand at a barrier.
Term settleMeetings(Emitter &emit, Term board, llvm::Value *waiting, llvm::Value *spinning);

} // namespace cuport::block
