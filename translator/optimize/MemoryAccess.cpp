#include "translator/optimize/MemoryAccess.h"

#include "translator/lower/Symbols.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport {

MemoryAccess::MemoryAccess(Instruction &instruction) : instruction(&instruction) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return;
  pointer = &instruction.getOperandUse(isa<StoreInst>(instruction) ? 1 : 0);
  Type *type = isa<LoadInst, StoreInst>(instruction) ? getLoadStoreType(&instruction)
                                                     : instruction.getOperand(1)->getType();
  bytes = instruction.getDataLayout().getTypeStoreSize(type);
  writes = !isa<LoadInst>(instruction);
  isPlain = !instruction.isAtomic() && !instruction.isVolatile();
}

Value &MemoryAccess::address() const { return *pointer->get(); }

bool MemoryAccess::isIn(unsigned space) const { return pointer && isPointerInto(address(), space); }

const Value *MemoryAccess::object() const {
  SmallVector<const Value *, 2> objects;
  getUnderlyingObjects(&address(), objects, nullptr, /*MaxLookup=*/0);
  return objects.size() == 1 && isa<Argument, GlobalVariable, AllocaInst>(objects[0]) ? objects[0]
                                                                                      : nullptr;
}

std::string MemoryAccess::objectName() const {
  const Value *root = object();
  const auto *variable = dyn_cast_or_null<GlobalVariable>(root);
  if (const DIGlobalVariable *source = variable ? debugInfoOf(*variable) : nullptr)
    return source->getName().str();
  return root ? root->getName().str() : "(pointer)";
}

bool MemoryAccess::isApartFrom(const MemoryAccess &other) const {
  if (address().getType() != other.address().getType())
    return !isIn(kGenericSpace) && !other.isIn(kGenericSpace);
  const Value *mine = object(), *theirs = other.object();
  return mine && theirs && mine != theirs &&
         (isIdentifiedObject(mine) || isIdentifiedObject(theirs));
}

} // namespace cuport
