#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns memcpy, memmove, memset, and loads and stores of whole structs, into accesses of scalars,
/// the only kind that address spaces, lanes and the printer have to deal with.
void scalarizeAccesses(llvm::Module &module, PassContext &context);

} // namespace cuport
