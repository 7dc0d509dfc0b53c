// Errors that wait until everything is inlined: only then is it known whether a kernel reaches the
// construct, and from which line of the user's own code.
#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Replaces `instruction` with a call of `__cuport_refuse(message, wayForward)`, which the headers
/// may call too.
void refuse(llvm::Instruction &instruction, const llvm::Twine &message,
            const llvm::Twine &wayForward);

/// Reports and removes the calls of `__cuport_refuse` that are left in the kernels.
void reportRefusals(llvm::Module &module, PassContext &context);

} // namespace cuport
