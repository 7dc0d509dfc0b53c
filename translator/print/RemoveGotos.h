#pragma once

#include "translator/print/Statement.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cuport::print {

/// Replaces each forward goto out of nested statements with a flag that skips what lies between.
/// Such a goto is what is left of an early return once its function is inlined. `newFlag` gives a
/// bool variable.
///
///     for (...) { if (a) goto L; }          done = false;
///     b;                               =>   for (...) { if (a) { done = true; break; } }
///     L:                                    if (!done) b;
void removeGotos(Statements &statements, llvm::function_ref<Expr()> newFlag);

} // namespace cuport::print
