#pragma once

#include "translator/print/Statement.h"
#include "translator/print/Variables.h"

namespace cuport::print {

/// Turns `old = i; i++; a[old] = x;` back into `a[i++] = x;`.
void foldIncrements(Statements &statements, Variables &variables);

} // namespace cuport::print
