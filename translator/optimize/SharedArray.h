// A shared array that a kernel reaches only by indexing, so that its elements may lie in any order.
#pragma once

#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/Polynomial.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace cuport {

struct SharedArray {
  struct Use {
    MemoryAccess access;
    Polynomial index; ///< In elements.
  };

  /// Nothing unless all accesses are aligned, and of four bytes or all of eight.
  static std::optional<SharedArray> of(llvm::Function &kernel, llvm::GlobalVariable &variable);

  /// Points each access into a new array of `newCount` elements, at the i32 that `placeOf` gives.
  void rearrange(uint64_t newCount,
                 llvm::function_ref<llvm::Value *(Emitter &, const Polynomial &index)> placeOf);

  std::vector<Use> uses;
  Polynomials polynomials;
  uint64_t count = 0;
  unsigned bytes = 0; ///< Of an element.
};

} // namespace cuport
