#include "translator/lower/AlignVariables.h"

#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

void alignObjectsOf(Value &pointer, Align alignment) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  for (const Value *found : objects) {
    auto *object = const_cast<Value *>(found);
    if (auto *local = dyn_cast<AllocaInst>(object))
      local->setAlignment(std::max(local->getAlign(), alignment));
    auto *shared = dyn_cast<GlobalVariable>(object);
    if (shared && isPointerInto(*shared, kSharedSpace) &&
        shared->getAlign().valueOrOne() < alignment)
      shared->setAlignment(alignment);
  }
}

template <class Access> void alignFor(Instruction &instruction) {
  if (auto *access = dyn_cast<Access>(&instruction))
    alignObjectsOf(*access->getPointerOperand(), access->getAlign());
}

} // namespace

void alignVariables(Module &module, PassContext & /*context*/) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      alignFor<LoadInst>(instruction);
      alignFor<StoreInst>(instruction);
      alignFor<AtomicRMWInst>(instruction);
      alignFor<AtomicCmpXchgInst>(instruction);
    }
}

} // namespace cuport
