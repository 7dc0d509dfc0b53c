#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cuport::keep {

/// Hands the messages of assertions to OpenCL's own printf. The module's printf calls go there too
/// if it can print them all, as it has no order with the records that take their place otherwise.
void keepPrints(llvm::Module &module);

} // namespace cuport::keep
