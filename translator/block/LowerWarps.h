#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport::block {

/// Makes a loop that waits for another thread yield now and then, as GPUs since Volta do.
void insertYields(llvm::Function &kernel);

/// Rewrites warp operations with the Permute and Vote markers. A gang runs in lockstep, so a warp
/// barrier needs no code.
void lowerWarpOperations(llvm::Function &kernel);

Term voteOf(Emitter &emit, llvm::Value *condition);
/// A warp operation's mask of members; null for any other call, and for `__activemask`.
llvm::Value *membersOf(const llvm::CallInst &call);
/// What a lane gives to a warp operation that has a result.
llvm::Value *contributionOf(const llvm::CallInst &call);
/// That result, given each lane's contribution and whether the lane takes part.
Term resultFromLanes(Emitter &emit, llvm::CallInst &call, llvm::function_ref<Term(Term lane)> read,
                     llvm::function_ref<Term(Term lane)> takesPart);

} // namespace cuport::block
