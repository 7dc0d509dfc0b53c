#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Gives each kernel the parameters that it has in OpenCL C: pointers are global, structs private,
/// and device variables, dynamic shared memory and the runtime's buffers arrive as hidden
/// parameters, since OpenCL C 1.2 has no writable variables at program scope. A Symbol parameter's
/// index is the variable's place in `symbolsOf(module)`.
void bindParameters(llvm::Module &module, PassContext &context);

} // namespace cuport
