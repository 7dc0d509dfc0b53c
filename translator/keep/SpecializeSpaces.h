#pragma once

#include "translator/keep/Sites.h"

namespace cuport::keep {

/// Assigns address spaces in the kernels and their kept functions, and clones a function for each
/// combination of spaces that it is called with. A pointer whose space is known only at run time
/// must stay within one kernel's body; the result is the calls that have to be inlined for that.
/// Unless it is empty, the module is left unusable.
Sites specializeSpaces(llvm::Module &module);

} // namespace cuport::keep
