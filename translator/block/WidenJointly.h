// Emits a JointPath for several gangs, instruction by instruction.
#pragma once

#include "translator/block/GangValues.h"
#include "translator/block/JointPath.h"

namespace cuport::block {

/// `widen` emits an instruction for each of the `gangs`. The result is false, with nothing done, if
/// a lane fails a guard.
Term widenJointly(Emitter &emit, const JointPath &path, llvm::ArrayRef<GangValues *> gangs,
                  llvm::function_ref<void(llvm::Instruction &)> widen);

} // namespace cuport::block
