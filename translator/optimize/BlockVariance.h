// What differs between the threads that have one thread index in neighbouring blocks.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace cuport {

/// A bit for the grid's x, and one for its y.
using Axes = unsigned;

/// A branch at which such threads may part, and the code that they then run apart.
struct Fork {
  llvm::BasicBlock *meeting = nullptr;
  llvm::SetVector<llvm::BasicBlock *> blocks;
  /// The values that they bring to the meeting, its phis among them.
  llvm::SmallVector<llvm::Instruction *> results;
  Axes axes = 0;
  /// A test of indices, such as a bounds check, on which neighbours nearly always agree.
  bool isGuard = false;
  bool holdsLoop = false;
  /// A guard in a loop, on a coordinate that is taken from a flat index. Each block meets the edges
  /// of rows in other lanes, so they seldom agree.
  bool testsEdgesInLoop = false;
};

/// The kernel must have address spaces, normal flow and no constant expressions.
class BlockVariance {
public:
  BlockVariance(llvm::Function &kernel, Axes merged);

  /// The axes along which a value, or the contents of a shared array, may differ.
  Axes axesOf(const llvm::Value *value) const { return axes.lookup(value); }

  /// Whether the fork at `from` is a guard around a loop and all that follows, which two threads in
  /// step can run for one block with no more effect than one.
  bool allowsStandIns(llvm::BasicBlock &from) const;

  /// False if blocks cannot run in step: they may part around a barrier or a warp operation, or the
  /// kernel has effects other than accesses to global memory and to shared arrays that it names.
  bool allowsMerging = true;
  llvm::MapVector<llvm::BasicBlock *, Fork> forks;

private:
  void raise(const llvm::Value *value, Axes more);
  void visit(llvm::Instruction &instruction);
  void visit(Fork &fork, llvm::BasicBlock &from);

  Axes merged;
  bool hasChanged = false;
  llvm::DenseMap<const llvm::Value *, Axes> axes;
};

} // namespace cuport
