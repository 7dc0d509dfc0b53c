#pragma once

#include "runtime/image/KernelImage.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport {

/// Takes a kernel that is ready to print, and the launches for which it is right. The kernel may be
/// changed, but not erased.
using VariantSink = llvm::function_ref<void(llvm::Function &, image::Variant)>;

/// Which variants a form is asked for.
enum class Wanted : uint8_t {
  All,
  /// One that is right for every launch.
  MostGeneral,
};

/// A copy of a function in the same module, which ends with this object.
class Draft {
public:
  struct Empty {};

  explicit Draft(llvm::Function &original);
  /// Copies all but the body.
  Draft(llvm::Function &original, Empty);
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft();

  llvm::Function &operator*() const { return *function; }

  llvm::Function *function;
};

} // namespace cuport
