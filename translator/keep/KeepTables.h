#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cuport::keep {

/// Lets each const array of numbers that is only ever indexed stand at file scope, where its host
/// need not pass it.
void keepTables(llvm::Module &module);

} // namespace cuport::keep
