#include "translator/block/PassedValues.h"

#include "translator/block/Markers.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kObject = "cuport.object";

/// `&array[thread]`, if `access` stays in that element and no other lane ever has the same.
const Value *ownElementOf(const Instruction &access, const Divergence &divergence) {
  const auto *element = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  while (element && PatternMatch::match(element->getOperand(1), PatternMatch::m_Zero()))
    element = dyn_cast<GetElementPtrInst>(element->getPointerOperand());
  if (!element || element->getNumIndices() != 1 ||
      divergence.flow.loops.getLoopFor(element->getParent()))
    return nullptr;
  const Value *index = element->getOperand(1);
  if (isa<SExtInst, ZExtInst>(index)) index = cast<Instruction>(index)->getOperand(0);
  Shape shape = divergence.shapeOf(*index);
  bool differs = shape.stride > 0 && shape.partStride == shape.stride * kPartLanes &&
                 divergence.shapeOf(*element->getPointerOperand()).isUniform();
  Type *moved = isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
  const DataLayout &layout = access.getDataLayout();
  return differs && layout.getTypeStoreSize(moved) <=
                        layout.getTypeAllocSize(element->getResultElementType())
             ? element
             : nullptr;
}

} // namespace

void setObjectNumber(Instruction &access, unsigned number) { setNumber(access, kObject, number); }

std::optional<uint64_t> objectNumberOf(const Instruction &access) {
  return numberOf(access, kObject);
}

bool passesValues(ArrayRef<BasicBlock *> blocks, const Divergence *divergence,
                  function_ref<bool(const Instruction &)> counts) {
  struct Access {
    std::optional<uint64_t> object;
    const Value *element;
  };
  SmallVector<Access> loads, stores;
  for (const BasicBlock *block : blocks)
    for (const Instruction &each : *block)
      if (std::optional<uint64_t> object = numberOf(each, kObject);
          object != 0 && (isa<LoadInst>(each) || (isa<StoreInst>(each) && counts(each))))
        (isa<LoadInst>(each) ? loads : stores)
            .push_back({object, divergence ? ownElementOf(each, *divergence) : nullptr});
  return any_of(stores, [&](const Access &store) {
    return any_of(loads, [&](const Access &load) {
      return (!store.object || !load.object || store.object == load.object) &&
             !(store.element && store.element == load.element);
    });
  });
}

} // namespace cuport::block
