#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// Turns functions that call each other in a cycle into one loop with a stack of its own, because
/// OpenCL C has no recursion. A thread that runs out of stack fails the launch.
///
///   f(n) { A; r = f(m); B; }   =>   for (next = f;;) switch (next) {
///                                     case f:      A; save; n = m; returnTo[depth++] = resume;
///                                     case resume: restore; B; next = returnTo[--depth]; }
void lowerRecursion(llvm::Module &module, PassContext &context);

} // namespace cuport
