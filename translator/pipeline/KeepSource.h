// Lowers a module a second time, so that what is printed follows the source.
#pragma once

#include "translator/support/PassContext.h"

#include <memory>

namespace cuport {

/// The thread form of every kernel with the source's functions, variables and expressions, ready to
/// print; null if an error was reported. `module` is lowered as it is for a program, and the result
/// is checked against it: a call is inlined if keeping it would change how a number is rounded.
std::unique_ptr<llvm::Module> keepSource(llvm::Module &module, PassContext &context);

} // namespace cuport
