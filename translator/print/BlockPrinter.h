#pragma once

#include "translator/print/ExpressionPrinter.h"
#include "translator/print/Structure.h"

namespace cuport::print {

/// Spells each block's instructions, its test, and the phi assignments on its edges. For the
/// runtime, a statement that rounds gets its source line as a comment.
PrintedBlocks printBlocks(const llvm::Function &function, ExpressionPrinter &expressions,
                          Variables &variables, Audience audience, const CType *result);

} // namespace cuport::print
