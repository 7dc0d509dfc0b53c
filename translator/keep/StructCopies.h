// Struct assignments are taken apart by field for lowering, and put together again for printing.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::keep {

/// Turns each short memcpy into a load and a store for every field. SROA would otherwise carry the
/// fields as anonymous integers.
void splitCopies(llvm::Function &function);

/// Turns the pieces back into a memcpy, which is printed as an assignment, and drops the temporary
/// through which a struct enters or leaves a kept call.
void joinCopies(llvm::Function &function);

} // namespace cuport::keep
