#include "translator/thread/LowerAtomics.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cuport {
namespace {

void fenceAround(Instruction &access, AtomicOrdering ordering) {
  SyncScope::ID scope = getAtomicSyncScopeID(&access).value_or(SyncScope::System);
  constexpr AtomicOrdering kFull = AtomicOrdering::SequentiallyConsistent;
  if (isReleaseOrStronger(ordering)) Emitter(access).CreateFence(kFull, scope);
  if (isAcquireOrStronger(ordering)) Emitter(*access.getNextNode()).CreateFence(kFull, scope);
}

void takeOldValueOnly(AtomicCmpXchgInst &swap) {
  for (User *user : make_early_inc_range(swap.users())) {
    auto *part = cast<ExtractValueInst>(user);
    if (part->getIndices().front() == 0) continue;
    Emitter emit(*part);
    replace(*part, emit(emit.CreateExtractValue(&swap, 0)) == swap.getCompareOperand());
  }
}

Term callAtomic(Emitter &emit, StringRef operation, Value *address, ArrayRef<Value *> operands,
                bool isSigned = false) {
  Type *type = operands.front()->getType();
  SmallVector<Value *> arguments{address};
  append_range(arguments, operands);
  HelperUse use{1, elementNameOf(*type).substr(isSigned ? 1 : 0),
                spaceNameOf(address->getType()->getPointerAddressSpace())};
  std::string name = (type->isIntegerTy(64) ? "atom_" : "atomic_") + operation.str();
  return emit(callHelper(emit, name, type, arguments, Effects::Any, use));
}

/// Replaces the integer at `address` with `update` of it, and returns the old one.
Term updateBySwaps(Emitter &emit, Term address, Type *type, function_ref<Term(Term)> update) {
  unsigned bits = type->getIntegerBitWidth(), wordBits = std::max(bits, 32U);
  Term shift = emit.i32(0).resize(wordBits);
  if (bits < wordBits) {
    Term misalignment = address.asInteger() & 3;
    address = address.offset(emit.i64(0) - misalignment);
    shift = misalignment.resize(32) * 8;
  }
  auto field = [&](Term word) { return bits < wordBits ? (word >> shift).resize(bits) : word; };
  Term seen = emit.variable(shift.type(), "seen");
  seen.store(emit.CreateLoad(shift.type(), address, /*isVolatile=*/true));
  emit.loop(
      emit.getTrue(), [](Term hasFailed) { return hasFailed; },
      [&](Term) {
        Term expected = seen.load(shift.type()), next = update(field(expected));
        if (bits < wordBits) next = expected ^ ((next ^ field(expected)).resize(32) << shift);
        Term found = callAtomic(emit, "cmpxchg", address, {expected, next});
        seen.store(found);
        return found != expected;
      });
  return field(seen.load(shift.type()));
}

StringRef nativeNameOf(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Xchg:
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::Max: return AtomicRMWInst::getOperationName(operation);
  case AtomicRMWInst::UMin: return "min";
  case AtomicRMWInst::UMax: return "max";
  default: return {};
  }
}

Value *lowerUpdate(AtomicRMWInst &update) {
  Emitter emit(update);
  Term address = emit(update.getPointerOperand()), operand = emit(update.getValOperand());
  AtomicRMWInst::BinOp operation = update.getOperation();
  bool isGlobal = !isPointerInto(*update.getPointerOperand(), kSharedSpace);
  Term bits = operand.asInteger();
  if (operation == AtomicRMWInst::FAdd)
    return callHelper(emit,
                      std::string(isGlobal ? "atomic_add_global_f" : "atomic_add_local_f") +
                          std::to_string(operand.bits()),
                      operand.type(), {address, operand}, Effects::Any);
  if (bool rises = operation == AtomicRMWInst::UIncWrap;
      (rises || operation == AtomicRMWInst::UDecWrap) && bits.bits() == 32)
    return callHelper(emit,
                      std::string(rises ? "atomic_inc_wrapping" : "atomic_dec_wrapping") +
                          (isGlobal ? "" : "_local"),
                      operand.type(), {address, operand}, Effects::Any);
  if (StringRef name = nativeNameOf(operation); !name.empty() && bits.bits() >= 32)
    return callAtomic(emit, name, address, {bits},
                      operation == AtomicRMWInst::Min || operation == AtomicRMWInst::Max)
        .as(operand.type());
  return updateBySwaps(
             emit, address, bits.type(),
             [&](Term old) {
               return emit(updatedValue(emit, operation, old.as(operand.type()), operand, isGlobal))
                   .asInteger();
             })
      .as(operand.type());
}

void lowerSwap(AtomicCmpXchgInst &swap) {
  Emitter emit(swap);
  Term address = emit(swap.getPointerOperand());
  Term expected = emit(swap.getCompareOperand()).asInteger();
  Term wanted = emit(swap.getNewValOperand()).asInteger();
  auto update = [&](Term old) { return (old == expected).choose(wanted, old); };
  Term old = expected.bits() >= 32 ? callAtomic(emit, "cmpxchg", address, {expected, wanted})
                                   : updateBySwaps(emit, address, expected.type(), update);
  old = old.as(swap.getCompareOperand()->getType());
  for (User *user : make_early_inc_range(swap.users())) replace(*cast<Instruction>(user), old);
  swap.eraseFromParent();
}

} // namespace

void relaxAtomics(Function &kernel) {
  for (Instruction *access : instructionsOf<Instruction>(kernel)) {
    if (auto *load = dyn_cast<LoadInst>(access); load && load->isAtomic()) {
      fenceAround(*load, load->getOrdering());
      load->setAtomic(AtomicOrdering::NotAtomic);
      load->setVolatile(true);
    } else if (auto *store = dyn_cast<StoreInst>(access); store && store->isAtomic()) {
      fenceAround(*store, store->getOrdering());
      store->setAtomic(AtomicOrdering::NotAtomic);
      store->setVolatile(true);
    } else if (auto *update = dyn_cast<AtomicRMWInst>(access)) {
      fenceAround(*update, update->getOrdering());
      update->setOrdering(AtomicOrdering::Monotonic);
    } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(access)) {
      fenceAround(*swap, swap->getMergedOrdering());
      swap->setSuccessOrdering(AtomicOrdering::Monotonic);
      swap->setFailureOrdering(AtomicOrdering::Monotonic);
    }
  }
  for (AtomicCmpXchgInst *swap : instructionsOf<AtomicCmpXchgInst>(kernel)) takeOldValueOnly(*swap);
}

Value *updatedValue(Emitter &emit, AtomicRMWInst::BinOp operation, Value *old, Value *operand,
                    bool isGlobal) {
  if (operation == AtomicRMWInst::FAdd && isGlobal && old->getType()->isFloatTy())
    return emit.helper("add_flushing", old->getType(), {old, operand});
  return buildAtomicRMWValue(operation, emit, old, operand);
}

void lowerAtomics(Function &kernel) {
  for (AtomicRMWInst *update : instructionsOf<AtomicRMWInst>(kernel))
    replace(*update, lowerUpdate(*update));
  for (AtomicCmpXchgInst *swap : instructionsOf<AtomicCmpXchgInst>(kernel)) lowerSwap(*swap);
  for (FenceInst *fence : instructionsOf<FenceInst>(kernel)) {
    Emitter emit(*fence);
    bool isForBlock =
        fence->getSyncScopeID() == SyncScope::SingleThread ||
        fence->getSyncScopeID() == kernel.getContext().getOrInsertSyncScopeID("block");
    callHelper(emit, isForBlock ? "fence_block" : "fence_device", emit.getVoidTy(), {},
               Effects::Any);
    fence->eraseFromParent();
  }
}

} // namespace cuport
