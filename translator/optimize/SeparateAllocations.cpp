#include "translator/optimize/SeparateAllocations.h"

#include "translator/analyze/PointerUses.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/Function.h>

using namespace llvm;

namespace cuport {
namespace {

bool mayBeRestricted(const Argument &pointer, const KernelFacts &facts) {
  if (pointer.onlyReadsMemory() || isOnlyLoadedFrom(pointer)) return true;
  return !facts.hasBarriers && !facts.hasSignals && !facts.hasWarpOperations;
}

} // namespace

void dropUnsafeRestrict(Function &kernel, const KernelFacts &facts) {
  for (Argument &parameter : kernel.args())
    if (parameter.hasNoAliasAttr() && !mayBeRestricted(parameter, facts))
      parameter.removeAttr(Attribute::NoAlias);
}

bool assumeSeparateAllocations(Function &kernel, const KernelFacts &facts) {
  if (facts.usesStoredPointers) return false;
  bool hasMarked = false;
  unsigned pointers = 0;
  for (Argument &parameter : kernel.args()) {
    if (!isPointerInto(parameter, kGlobalSpace) || parameter.use_empty()) continue;
    ++pointers;
    auto hidden = asHiddenParameter(parameter);
    if ((hidden && hidden->kind != image::HiddenParameter::Kind::Symbol) ||
        parameter.hasNoAliasAttr() || !mayBeRestricted(parameter, facts))
      continue;
    parameter.addAttr(Attribute::NoAlias);
    hasMarked = true;
  }
  return hasMarked && pointers > 1;
}

} // namespace cuport
