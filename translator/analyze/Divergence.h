// Finds the shape of each value, and where the lanes of a gang part and meet.
#pragma once

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/Shape.h"

#include <llvm/ADT/EquivalenceClasses.h>

namespace cuport {

/// The shape of a value that the caller knows best, such as a thread index. Without one,
/// parameters and index registers are uniform, and a load is as uniform as its address.
using ShapeSeeds = llvm::function_ref<std::optional<Shape>(const llvm::Instruction &, ShapeLookup)>;

/// The function must be as normalizeFlow leaves it.
class Divergence {
public:
  Divergence(llvm::Function &function, ShapeSeeds seeds);

  Shape shapeOf(const llvm::Value &value) const;
  /// Lanes may arrive here by different edges, or from different iterations.
  bool isJoin(const llvm::BasicBlock *block) const { return joins.contains(block); }
  /// Lanes may leave the loop at different times.
  bool isDivergent(const llvm::Loop *loop) const { return divergentLoops.contains(loop); }
  /// Some lanes that entered the function may be absent here.
  bool isPartial(const llvm::BasicBlock *block) const { return partialBlocks.contains(block); }

  const FlowOrder flow;

private:
  using Edge = std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>;

  bool mixesValues(const llvm::PHINode &phi) const;
  Shape shapeOfPhi(const llvm::PHINode &phi) const;
  Shape transfer(const llvm::Instruction &instruction, ShapeSeeds seeds) const;
  void part(llvm::BasicBlock *block, const llvm::Loop *level);
  void findPartialBlocks();

  llvm::DenseMap<const llvm::Value *, Shape> shapes;
  llvm::DenseSet<const llvm::BasicBlock *> divergentBranches;
  llvm::DenseSet<const llvm::BasicBlock *> joins;
  /// Lanes that arrive at a join together have all come by edges of one class.
  llvm::EquivalenceClasses<Edge> rivals;
  llvm::DenseSet<const llvm::Loop *> divergentLoops;
  llvm::DenseSet<const llvm::BasicBlock *> partialBlocks;
};

} // namespace cuport
