// The runtime's text guards every operation that a driver could get wrong. Kept source reads better
// with only the guards that it needs.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <tuple>

namespace llvm {
class DIFile;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace cuport::keep {

class Guards {
public:
  /// Looks at the kernels with all their calls inlined. With `trustsSizes`, an index may be divided
  /// by a number that the launch's arguments and shape decide, with no test for zero.
  Guards(llvm::Module &lowered, bool trustsSizes);

  /// `function` is a kept one.
  void apply(llvm::Function &function) const;

private:
  /// A file, a line and a column.
  using Place = std::tuple<const llvm::DIFile *, unsigned, unsigned>;

  static Place placeOf(const llvm::Instruction &instruction);

  llvm::DenseSet<Place> guardedDivisions;
  llvm::DenseMap<Place, unsigned> fixedAddresses; ///< As findFixedAddresses gives them.
};

/// Whether a lowered kernel has what Intel's CPU runtime is known to miscompile in vectors: nested
/// loops that threads leave at different times, or a choice between private variables' addresses.
bool mayBeWidenedWrongly(llvm::Function &kernel);

} // namespace cuport::keep
