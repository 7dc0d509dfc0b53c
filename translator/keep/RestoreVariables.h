#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {
class SourceText;
} // namespace cuport

namespace cuport::keep {

/// Notes the position of each store, which the debug record that replaces it would lack.
void markAssignments(llvm::Function &function);

/// Gives the source's variables and structs their storage back. Each debug record becomes a store,
/// and a use of a value becomes a load wherever a variable holds that value on every path. So debug
/// info that is incomplete or wrong costs names, and never changes a result.
void restoreVariables(llvm::Function &function, SourceText &text);

} // namespace cuport::keep
