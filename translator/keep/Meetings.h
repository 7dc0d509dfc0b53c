// The places in finished kept source at which threads wait for each other.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class PostDominatorTree;
} // namespace llvm

namespace cuport::keep {

/// A call of a helper for one of CUDA's warp operations.
bool isWarpCall(const llvm::Instruction &instruction);

class Meetings {
public:
  /// A barrier, a warp operation, or a call of a function that has one.
  bool isMeeting(const llvm::Instruction &instruction) { return kindsOf(instruction) != 0; }
  bool isBarrier(const llvm::Instruction &instruction) { return kindsOf(instruction) & kBarrier; }
  bool usesWarps(const llvm::Instruction &instruction) { return kindsOf(instruction) & kWarp; }
  bool hasMeeting(const llvm::BasicBlock &block);

  /// The blocks whose branches decide whether a thread comes to a meeting.
  llvm::DenseSet<const llvm::BasicBlock *> deciders(llvm::Function &function,
                                                    llvm::PostDominatorTree &postDominators);

private:
  static constexpr unsigned kBarrier = 1, kWarp = 2;

  unsigned kindsOf(const llvm::Instruction &instruction);

  llvm::DenseMap<const llvm::Function *, unsigned> kinds;
};

} // namespace cuport::keep
