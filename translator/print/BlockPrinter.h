#pragma once

#include "translator/print/ExpressionPrinter.h"
#include "translator/print/Structure.h"

namespace cuport::print {

/// Spells each block's instructions, its test, and the phi assignments on its edges. With
/// `marksRounding`, a statement that rounds gets its source line as a comment.
PrintedBlocks printBlocks(const llvm::Function &kernel, ExpressionPrinter &expressions,
                          Variables &variables, bool marksRounding);

} // namespace cuport::print
