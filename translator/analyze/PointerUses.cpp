#include "translator/analyze/PointerUses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {

bool isOnlyLoadedFrom(const Value &pointer, bool throughChoices) {
  SetVector<const Value *> addresses;
  addresses.insert(&pointer);
  for (size_t i = 0; i < addresses.size(); i++)
    for (const Use &use : addresses[i]->uses()) {
      const User *user = use.getUser();
      const auto *load = dyn_cast<LoadInst>(user);
      const auto *copy = dyn_cast<MemCpyInst>(user);
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(user) ||
          (throughChoices && isa<PHINode, SelectInst>(user)))
        addresses.insert(user);
      else if (!(load && load->isSimple()) && !(copy && &use == &copy->getRawSourceUse()) &&
               !(throughChoices && isa<ICmpInst>(user)))
        return false;
    }
  return true;
}

bool isSameComputation(const Value &one, const Value &other, unsigned depth) {
  const auto *left = dyn_cast<Instruction>(&one), *right = dyn_cast<Instruction>(&other);
  if (&one == &other || !left || !right) return &one == &other;
  return depth > 0 && !isa<PHINode, AllocaInst>(left) && !left->mayReadOrWriteMemory() &&
         left->isSameOperationAs(right) &&
         equal(left->operand_values(), right->operand_values(),
               [&](const Value *first, const Value *second) {
                 return isSameComputation(*first, *second, depth - 1);
               });
}

} // namespace cuport
