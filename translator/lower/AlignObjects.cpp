#include "translator/lower/AlignObjects.h"

#include "translator/lower/pointers/PointsTo.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport {

void alignObjects(Module &module, PassContext & /*context*/) {
  for (Function *kernel : kernelsOf(module)) {
    const PointsTo pointsTo(*kernel);
    for (Instruction &access : instructions(kernel)) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      const Align needed = std::min(getLoadStoreAlignment(&access), Align(16));
      const ObjectSet targets = pointsTo.of(getLoadStorePointerOperand(&access));
      for (unsigned number : targets.set_bits()) {
        Value *object = pointsTo.object(number).value;
        if (auto *local = dyn_cast_or_null<AllocaInst>(object))
          local->setAlignment(std::max(local->getAlign(), needed));
        if (auto *variable = dyn_cast_or_null<GlobalVariable>(object))
          variable->setAlignment(
              std::max(variable->getPointerAlignment(kernel->getDataLayout()), needed));
      }
    }
  }
}

} // namespace cuport
