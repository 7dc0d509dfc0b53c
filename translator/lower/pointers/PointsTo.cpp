#include "translator/lower/pointers/PointsTo.h"

#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport {

PointsTo::PointsTo(Function &kernel) {
  findObjects(kernel);
  do {
    hasGrown = false;
    for (const Instruction &instruction : instructions(kernel)) {
      ObjectSet found = evaluate(instruction);
      if (found.any()) grow(sets.try_emplace(&instruction, none()).first->second, found);
    }
  } while (hasGrown);
}

void PointsTo::findObjects(Function &kernel) {
  objects.resize(kFirstLocal);
  for (Argument &argument : kernel.args()) {
    if (isPointerInto(argument, kSharedSpace))
      objects.push_back({&argument, Region::DynamicShared});
    if (isPointerInto(argument, kPrivateSpace)) objects.push_back({&argument, Region::Private});
  }
  SetVector<Value *> shared;
  for (Instruction &instruction : instructions(kernel)) {
    if (isa<AllocaInst>(instruction)) objects.push_back({&instruction, Region::Private});
    for (Value *operand : instruction.operands())
      if (isa<GlobalVariable>(operand) && isPointerInto(*operand, kSharedSpace))
        shared.insert(operand);
  }
  for (Value *variable : shared) objects.push_back({variable, Region::StaticShared});

  regions.assign(static_cast<unsigned>(Region::DynamicShared) + 1, none());
  contents.assign(objects.size(), none());
  regions[static_cast<unsigned>(Region::Global)].set(kGlobal);
  contents[kGlobal].set(kGlobal);
  for (unsigned number = kFirstLocal; number < objects.size(); ++number) {
    regions[static_cast<unsigned>(objects[number].region)].set(number);
    sets[objects[number].value] = none().set(number);
    if (isa<Argument>(objects[number].value) && objects[number].region == Region::Private)
      contents[number].set(kGlobal);
  }
}

ObjectSet PointsTo::of(const Value *value) const {
  if (auto found = sets.find(value); found != sets.end()) return found->second;
  if (isa<Argument, GlobalVariable>(value)) return none().set(kGlobal);
  if (isa<ConstantPointerNull>(value)) return none().set(kNumber);
  return none();
}

ObjectSet PointsTo::evaluate(const Instruction &instruction) {
  if (isa<CmpInst, AllocaInst>(instruction)) return none();
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    write(store->getPointerOperand(), store->getValueOperand());
    return none();
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    write(instruction.getOperand(0), instruction.getOperand(instruction.getNumOperands() - 1));
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return read(instruction.getOperand(0)).set(kNumber);

  // An index cannot lead out of an object, but `(char *)0 + address` is a known way to cast.
  if (isa<GetElementPtrInst>(instruction) && !isa<ConstantPointerNull>(instruction.getOperand(0)))
    return of(instruction.getOperand(0));

  ObjectSet result = none();
  for (const Value *operand : instruction.operands())
    if (!isa<Function, BasicBlock>(operand)) result |= of(operand);
  if (isa<AddrSpaceCastInst>(instruction) && isPointerInto(instruction, kSharedSpace)) {
    ObjectSet others = allIn(Region::Global) | allIn(Region::Private);
    return result.anyCommon(others) ? result.reset(others).set(kNumber) : result;
  }
  if (!instruction.getType()->isPointerTy() ||
      isa<PHINode, SelectInst, AddrSpaceCastInst, FreezeInst>(instruction))
    return result;
  if (isa<CallInst>(instruction)) result.set(kGlobal);
  return result.set(kNumber);
}

ObjectSet PointsTo::read(const Value *pointer) const {
  ObjectSet result = none();
  ObjectSet targets = of(pointer);
  for (unsigned number : targets.set_bits()) result |= contents[number];
  return result;
}

void PointsTo::write(const Value *pointer, const Value *value) {
  ObjectSet written = of(value);
  ObjectSet targets = of(pointer).reset(kNumber);
  for (unsigned number : targets.set_bits()) grow(contents[number], written);
}

void PointsTo::grow(ObjectSet &set, const ObjectSet &more) {
  if (!more.test(set)) return;
  set |= more;
  hasGrown = true;
}

} // namespace cuport
