#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Removes generic pointers from inlined kernels, because OpenCL C 1.2 has none. A pointer whose
/// space is known gets that space. Any other becomes a 64-bit integer (see TaggedPointers.h), and
/// each access through it tests the tag; memory always holds pointers in that form.
///
/// Addresses start as allocas, shared variables, and arguments that have a space already; a shared
/// argument is the dynamic shared memory. No memcpy or memset may remain.
void assignAddressSpaces(llvm::Module &module, PassContext &context);
void assignAddressSpacesIn(llvm::Function &kernel);
/// Whether that would turn a shared or private address into an integer.
bool needsTaggedPointers(llvm::Function &kernel);

} // namespace cuport
