// Whether the lanes of a warp may hand each other values through memory, counting on lockstep.
#pragma once

#include "translator/analyze/Divergence.h"

namespace cuport::block {

/// Records which variable or parameter `access` reaches, before all lie in one scratch memory.
/// Private variables are number zero.
void setObjectNumber(llvm::Instruction &access, unsigned number);
std::optional<uint64_t> objectNumberOf(const llvm::Instruction &access);

/// Whether a lane may load in `blocks` what another puts there with a store that `counts`. Shapes
/// show that some accesses are a lane's own.
bool passesValues(llvm::ArrayRef<llvm::BasicBlock *> blocks, const Divergence *divergence,
                  llvm::function_ref<bool(const llvm::Instruction &)> counts);

} // namespace cuport::block
