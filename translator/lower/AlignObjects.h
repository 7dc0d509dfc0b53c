#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Aligns each shared and private object as strictly as the accesses that may reach it assume.
/// Programs read an array of floats as float4 without asking for that, because NVIDIA's layout
/// happens to allow it; a CPU's aligned vector load would fault.
void alignObjects(llvm::Module &module, PassContext &context);

} // namespace cuport
