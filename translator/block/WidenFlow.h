// Emits a region's control flow for a gang. A branch that all lanes take alike stays a branch; at
// any other, each side runs in turn under a mask, and is skipped if no lane takes it.
#pragma once

#include "translator/block/LaneLoop.h"
#include "translator/block/TakeTurns.h"

namespace cuport::block {

using InstructionWidener = llvm::function_ref<void(llvm::Instruction &, llvm::Value *mask)>;

/// What a gang does in a LoopInTurns.
struct Turn {
  LoopInTurns turns;
  llvm::Value *resumes = nullptr;
  /// Saves or restores the variables that hold each phi of the loop's header.
  llvm::function_ref<void(const llvm::PHINode &, llvm::ArrayRef<llvm::Value *> variables,
                          bool saves)>
      move;
  llvm::function_ref<void()> askForAnother;
};

/// `mask` has a bit for each lane that enters, and is not zero. Code nests as the region's blocks
/// dominate each other, so values stay in SSA form; only masks and phis go through variables.
void widenFlow(GangValues &values, LaneArrays &arrays, const Divergence &divergence,
               llvm::Value *mask, bool copiesForFullMasks, InstructionWidener widen,
               const Turn &turn);

/// What is emitted next is unreachable.
void jumpTo(Emitter &emit, llvm::BasicBlock *target);

} // namespace cuport::block
