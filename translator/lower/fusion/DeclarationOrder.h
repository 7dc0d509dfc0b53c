#pragma once

#include <llvm/ADT/StringMap.h>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::fusion {

/// Of `p * p + q * q`, nvcc fuses the product whose factor has the earlier phi, and its phis stand
/// in the order in which the variables were declared, with a struct's members backwards. LLVM's
/// SROA shuffles them.
class DeclarationOrder {
public:
  /// Call before the variables are promoted...
  explicit DeclarationOrder(llvm::Function &function);
  /// ... and this after.
  void restore() const;

private:
  llvm::Function &function;
  llvm::StringMap<unsigned> places; ///< By name.
};

} // namespace cuport::fusion
