#include "translator/lower/ScalarizeAccesses.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/KeptSource.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// Longer copies become loops.
constexpr uint64_t kMaxUnrolledAccesses = 32;

using LeafVisitor = function_ref<void(Type *type, uint64_t offset, ArrayRef<unsigned> path)>;

void forEachLeaf(Type *type, const DataLayout &layout, LeafVisitor visit, uint64_t offset = 0,
                 SmallVector<unsigned> path = {}) {
  if (!type->isAggregateType()) return visit(type, offset, path);
  auto *record = dyn_cast<StructType>(type);
  path.push_back(0);
  for (unsigned i = 0; i < (record ? record->getNumElements() : type->getArrayNumElements()); i++) {
    Type *element = GetElementPtrInst::getTypeAtIndex(type, i);
    uint64_t start = record ? layout.getStructLayout(record)->getElementOffset(i).getFixedValue()
                            : i * layout.getTypeAllocSize(element).getFixedValue();
    path.back() = i;
    forEachLeaf(element, layout, visit, offset + start, path);
  }
}

void splitLoad(LoadInst &load) {
  Emitter emit(load);
  Value *whole = Constant::getNullValue(load.getType());
  forEachLeaf(load.getType(), load.getDataLayout(), [&](Type *type, uint64_t offset, auto path) {
    Value *leaf =
        emit.CreateAlignedLoad(type, emit(load.getPointerOperand()).offset(offset),
                               commonAlignment(load.getAlign(), offset), load.isVolatile());
    whole = emit.CreateInsertValue(whole, leaf, path);
  });
  replace(load, whole);
}

void splitStore(StoreInst &store) {
  Emitter emit(store);
  Value *whole = store.getValueOperand();
  forEachLeaf(whole->getType(), store.getDataLayout(), [&](Type *, uint64_t offset, auto path) {
    emit.CreateAlignedStore(emit.CreateExtractValue(whole, path),
                            emit(store.getPointerOperand()).offset(offset),
                            commonAlignment(store.getAlign(), offset), store.isVolatile());
  });
  store.eraseFromParent();
}

/// Sends a struct that depends on control flow through memory, where SROA takes it apart.
void spillChosenStructs(Function &kernel) {
  for (SelectInst *select : instructionsOf<SelectInst>(kernel)) {
    if (!select->getType()->isAggregateType()) continue;
    Emitter emit(*select);
    Term chosen = emit.variable(select->getType(), select->getName());
    chosen.store(select->getFalseValue());
    emit.ifThen(select->getCondition(), [&] { chosen.store(select->getTrueValue()); });
    replace(*select, chosen.load(select->getType()));
  }
  for (PHINode *phi : instructionsOf<PHINode>(kernel))
    if (phi->getType()->isAggregateType()) DemotePHIToStack(phi);
}

void splitNestedExtracts(Function &kernel) {
  for (ExtractValueInst *extract : instructionsOf<ExtractValueInst>(kernel))
    if (!extract->getType()->isAggregateType())
      if (Value *leaf = FindInsertedValue(extract->getAggregateOperand(), extract->getIndices()))
        extract->replaceAllUsesWith(leaf);
}

class BulkExpander {
public:
  explicit BulkExpander(MemIntrinsic &call)
      : call(call), transfer(dyn_cast<MemTransferInst>(&call)), emit(call),
        length(dyn_cast<ConstantInt>(call.getLength())) {
    Align alignment = call.getDestAlign().valueOrOne();
    if (transfer) alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
    unit = length ? MinAlign(MinAlign(alignment.value(), 4), length->getZExtValue()) : 1;
    unitType = emit.getIntNTy(unit * 8);
  }

  void expand() {
    if (length && length->getZExtValue() / unit <= kMaxUnrolledAccesses)
      unrolled(length->getZExtValue());
    else
      looped();
    call.eraseFromParent();
  }

private:
  Value *read(Term offset, Align alignment) {
    if (transfer)
      return emit.CreateAlignedLoad(unitType, emit(transfer->getRawSource()).offset(offset),
                                    alignment, call.isVolatile());
    return emit(cast<MemSetInst>(call).getValue()).resize(unit * 8) *
           (0x01010101U >> (32 - unit * 8));
  }

  void write(Value *value, Term offset, Align alignment) {
    emit.CreateAlignedStore(value, emit(call.getRawDest()).offset(offset), alignment,
                            call.isVolatile());
  }

  /// All loads come first, which is right for overlapping ranges, and lets them merge.
  void unrolled(uint64_t bytes) {
    Align source = transfer ? transfer->getSourceAlign().valueOrOne() : Align();
    SmallVector<Value *> values;
    for (uint64_t at = 0; at < bytes; at += unit)
      values.push_back(read(emit.i64(at), commonAlignment(source, at)));
    for (uint64_t at = 0; at < bytes; at += unit)
      write(values[at / unit], emit.i64(at), commonAlignment(call.getDestAlign().valueOrOne(), at));
  }

  void looped() {
    Term bytes = emit(call.getLength()).resize(64);
    emit.loop(
        emit.i64(0), [&](Term done) { return done < bytes; },
        [&](Term done) {
          Term at = done;
          if (isa<MemMoveInst>(call))
            at = (emit(call.getRawDest()) > transfer->getRawSource())
                     .choose(bytes - done - unit, done);
          write(read(at, Align(unit)), at, Align(unit));
          return done + unit;
        });
  }

  MemIntrinsic &call;
  MemTransferInst *transfer;
  Emitter emit;
  ConstantInt *length;
  uint64_t unit;
  Type *unitType;
};

} // namespace

void scalarizeAccesses(Module &module, PassContext &) {
  for (Function *kernel : bodiesOf(module)) {
    spillChosenStructs(*kernel);
    for (LoadInst *load : instructionsOf<LoadInst>(*kernel))
      if (load->getType()->isAggregateType()) splitLoad(*load);
    for (StoreInst *store : instructionsOf<StoreInst>(*kernel))
      if (store->getValueOperand()->getType()->isAggregateType()) splitStore(*store);
    splitNestedExtracts(*kernel);
    for (MemIntrinsic *call : instructionsOf<MemIntrinsic>(*kernel)) BulkExpander(*call).expand();
    promoteLocalsIn(*kernel);
  }
}

} // namespace cuport
