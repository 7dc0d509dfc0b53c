#include "translator/block/ScalarCopy.h"

#include "translator/block/DeferAtomics.h"
#include "translator/block/Markers.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Analysis/ConstantFolding.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// Memory holds a pointer as an integer.
Term asStored(Term value) { return value.type()->isPointerTy() ? value.asInteger() : value; }

Term copyAtomic(GangValues &values, Instruction &access, ArrayRef<Value *> operands) {
  Emitter &emit = values.emit;
  constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;
  auto *update = dyn_cast<AtomicRMWInst>(&access);
  Term address = emit(operands[0]), first = asStored(emit(operands[1]));
  Term last = asStored(emit(operands.back()));
  if (isWorkerLocal(access)) {
    Term old = address.load(first.type());
    address.store(update ? updatedValue(emit, update->getOperation(), old, first, false)
                         : (old == first).choose(last, old));
    return old;
  }
  if (std::optional<AtomicTable> table = tableOf(access)) {
    table->add(emit, emit(values.workerMemory), address, first);
    return first;
  }
  if (update)
    return emit(emit.CreateAtomicRMW(update->getOperation(), address, first, {}, kRelaxed));
  return emit(emit.CreateExtractValue(
      emit.CreateAtomicCmpXchg(address, first, last, {}, kRelaxed, kRelaxed), 0));
}

} // namespace

Value *emitScalarCopy(GangValues &values, Instruction &instruction,
                      function_ref<Value *(Value &)> operand) {
  Emitter &emit = values.emit;
  SmallVector<Value *, 4> operands;
  for (Value *each : instruction.operand_values())
    operands.push_back(isa<Function>(each) ? each : operand(*each));
  if (isa<AddrSpaceCastInst, FreezeInst, ExtractValueInst>(instruction)) return operands[0];
  Type *type = values.scalarTypeOf(instruction.getType());
  bool isVolatile = instruction.isVolatile() && !isWorkerLocal(instruction);
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return emit(emit.CreateAlignedLoad(type->isPointerTy() ? emit.getInt64Ty() : type, operands[0],
                                       load->getAlign(), isVolatile))
        .as(type);
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return emit.CreateAlignedStore(asStored(emit(operands[0])), operands[1], store->getAlign(),
                                   isVolatile);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return copyAtomic(values, instruction, operands).as(type);

  Instruction *copy = instruction.clone();
  copy->mutateType(type);
  for (Use &use : copy->operands()) use.set(operands[use.getOperandNo()]);
  emit.Insert(copy);
  Constant *folded =
      type->isIntegerTy() ? ConstantFoldInstruction(copy, instruction.getDataLayout()) : nullptr;
  if (!folded) return copy;
  copy->eraseFromParent();
  return folded;
}

} // namespace cuport::block
