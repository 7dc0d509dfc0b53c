// Variables of which each thread has one, whichever function it is in: PTX's carry flag, say.
#pragma once

#include "translator/lower/builder/Emitter.h"

namespace cuport {

/// The address of a new such variable. Its first value is undefined.
llvm::Constant *createThreadVariable(llvm::Module &module, llvm::Type *type,
                                     const llvm::Twine &name);

/// Turns them into local variables of the kernels, once everything is inlined.
void localizeThreadVariables(llvm::Module &module);

} // namespace cuport
