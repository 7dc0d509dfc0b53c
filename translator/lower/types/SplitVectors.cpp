#include "translator/lower/types/ValueSplitter.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

class VectorSplitter : public ValueSplitter {
public:
  using ValueSplitter::ValueSplitter;

private:
  SmallVector<Type *> partTypesOf(Type *type) override {
    auto *vector = dyn_cast<FixedVectorType>(type);
    return SmallVector<Type *>(vector ? vector->getNumElements() : 0, type->getScalarType());
  }

  Parts splitConstant(Constant &constant) override {
    Parts parts;
    for (auto [index, type] : enumerate(partTypesOf(constant.getType()))) {
      Constant *element = constant.getAggregateElement(index);
      parts.push_back(emit(isa<UndefValue>(element) ? Constant::getNullValue(type) : element));
    }
    return parts;
  }

  Parts split(Instruction &instruction) override {
    if (auto *load = dyn_cast<LoadInst>(&instruction)) return splitLoad(*load);
    if (auto *store = dyn_cast<StoreInst>(&instruction)) return splitStore(*store);
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) return splitShuffle(*shuffle);
    Parts first = partsOf(instruction.getOperand(0));
    if (isa<BitCastInst>(instruction)) return reinterpret(first, instruction.getType());
    if (isa<ExtractElementInst>(instruction)) {
      Term chosen = first.front();
      for (size_t index = 1; index < first.size(); ++index)
        chosen = (emit(instruction.getOperand(1)) == index).choose(first[index], chosen);
      return {chosen};
    }
    if (isa<InsertElementInst>(instruction)) {
      for (auto [index, part] : enumerate(first))
        part = (emit(instruction.getOperand(2)) == index).choose(instruction.getOperand(1), part);
      return first;
    }
    if (!instruction.getType()->isVectorTy()) unexpected(instruction);
    Parts parts;
    for (auto [index, type] : enumerate(partTypesOf(instruction.getType())))
      parts.push_back(forElement(instruction, index, type));
    return parts;
  }

  Term forElement(Instruction &instruction, size_t index, Type *type) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    SmallVector<Value *> operands;
    for (Value *operand : call ? call->args() : instruction.operands())
      operands.push_back(partsOf(operand)[operand->getType()->isVectorTy() ? index : 0]);
    if (call) return emit.intrinsic(call->getIntrinsicID(), type, operands);
    Instruction *copy = instruction.clone();
    copy->mutateType(type);
    for (auto [use, operand] : zip(copy->operands(), operands)) use.set(operand);
    return emit(emit.Insert(copy));
  }

  uint64_t offsetOf(size_t index, Type *type) const {
    return index * emit.module().getDataLayout().getTypeAllocSize(type);
  }

  Parts splitLoad(LoadInst &load) {
    Parts parts;
    for (auto [index, type] : enumerate(partTypesOf(load.getType())))
      parts.push_back(emit(emit.CreateAlignedLoad(
          type, emit(load.getPointerOperand()).offset(offsetOf(index, type)),
          commonAlignment(load.getAlign(), offsetOf(index, type)), load.isVolatile())));
    return parts;
  }

  Parts splitStore(StoreInst &store) {
    for (auto [index, part] : enumerate(partsOf(store.getValueOperand())))
      emit.CreateAlignedStore(
          part, emit(store.getPointerOperand()).offset(offsetOf(index, part.type())),
          commonAlignment(store.getAlign(), offsetOf(index, part.type())), store.isVolatile());
    return {};
  }

  Parts splitShuffle(ShuffleVectorInst &shuffle) {
    Parts sources = partsOf(shuffle.getOperand(0)), parts;
    sources.append(partsOf(shuffle.getOperand(1)));
    for (int index : shuffle.getShuffleMask()) parts.push_back(sources[std::max(index, 0)]);
    return parts;
  }

  Parts reinterpret(const Parts &sources, Type *type) {
    uint64_t from = sources.front().bits(), to = type->getScalarSizeInBits();
    Parts parts;
    for (uint64_t start = 0; start < from * sources.size(); start += to) {
      std::optional<Term> bits;
      for (uint64_t index = start / from; index * from < start + to; ++index) {
        Term piece = sources[index].asInteger();
        if (index * from < start) piece = piece >> (start - index * from);
        piece = piece.resize(to);
        bits = bits ? *bits | (piece << (index * from - start)) : piece;
      }
      parts.push_back(bits->as(type->getScalarType()));
    }
    return parts;
  }
};

} // namespace

void splitVectors(Function &function) { VectorSplitter(function).run(); }

} // namespace cuport
