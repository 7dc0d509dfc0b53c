// Rough cycles on a recent x86 core, by which the block form chooses among ways to run code.
#pragma once

#include "translator/analyze/Divergence.h"

namespace cuport::block {

/// For a whole gang as vectors, and for one lane.
struct Cost {
  double gang = 0;
  double lane = 0;
};

constexpr Cost kContiguousAccess{5, 0.4};
constexpr Cost kGather{45, 0.4};
constexpr Cost kScatter{75, 0.5};

/// A guess at how often a loop goes round.
constexpr double kIterations = 8;

Cost costOf(const llvm::Instruction &instruction, const Divergence &divergence);
/// Less than the sum, where neighbouring elements move together.
Cost costOf(llvm::BasicBlock &block, const Divergence &divergence);

/// What `blocks` cost a gang, with loops counted by that guess.
double gangCostOf(llvm::ArrayRef<llvm::BasicBlock *> blocks, const Divergence &divergence);

/// Whether `instruction` takes a gang a few cycles, and does nothing but give its result.
bool isShortArithmetic(const llvm::Instruction &instruction);

/// The cycles that a round of `loop` must wait for the one before.
double latencyOf(const llvm::Loop &loop, const FlowOrder &flow);

/// Whether loaded data or a product goes into `value`, which then is hardly ever contiguous.
bool isIrregular(const llvm::Value &value, const Divergence &divergence);

} // namespace cuport::block
