// Accesses of private arrays at an index that all lanes share. Idle lanes have their own element
// there too, so these need less of a mask than others.
#pragma once

#include "translator/analyze/Divergence.h"

namespace cuport::block {

/// Says that `access` reaches a private array in which the lanes' elements lie side by side.
void setInterleaved(llvm::Instruction &access);
bool isPrivateRow(const llvm::Instruction &access, const Divergence &divergence);

/// The blocks of a region at which an idle lane may yet read its private arrays. In the others,
/// such as those after `if (i >= n) return;`, it does no harm to write its elements.
llvm::DenseSet<const llvm::BasicBlock *> blocksWithIdleReaders(const Divergence &divergence);

} // namespace cuport::block
