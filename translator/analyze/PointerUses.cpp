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

} // namespace cuport
