#pragma once

namespace llvm {
class Value;
} // namespace llvm

namespace cuport {

/// Whether `pointer`, and every address computed from it, serves only plain loads and comparisons.
/// Without `throughChoices`, a phi or select of such an address counts as another use.
bool isOnlyLoadedFrom(const llvm::Value &pointer, bool throughChoices = true);

/// Whether two addresses or numbers come from the same values by the same arithmetic.
bool isSameComputation(const llvm::Value &one, const llvm::Value &other, unsigned depth = 8);

} // namespace cuport
