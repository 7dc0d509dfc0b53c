// Rebuilds if, switch and loops from a reducible graph of blocks.
#pragma once

#include "translator/print/Statement.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace cuport::print {

/// A basic block that is spelled already.
struct PrintedBlock {
  struct Edge {
    const llvm::BasicBlock *target = nullptr;
    Statements copies;  ///< Assignments to the target's phis.
    std::string labels; ///< `case 1: case 2:` in a switch.
  };

  Statements statements;
  Condition test;       ///< Holds for the first of two edges, outside a switch.
  std::string selector; ///< Of a switch.
  std::vector<Edge> edges;
  const llvm::DILocation *position = nullptr; ///< Of its branch.
};

using PrintedBlocks = llvm::DenseMap<const llvm::BasicBlock *, PrintedBlock>;

struct StructureStyle {
  /// Takes the names that Clang gives to blocks as hints at how the source wrote an early exit.
  bool followsSource;
  bool keepsUnrolling;
};

/// Each block stands inside the block that dominates it, or after the loop that it leaves. A jump
/// that is no fall-through, break, continue or return becomes a goto.
Statements structure(llvm::Function &function, PrintedBlocks blocks, StructureStyle style);

} // namespace cuport::print
