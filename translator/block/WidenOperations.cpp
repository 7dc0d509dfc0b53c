#include "translator/block/WidenOperations.h"

#include "translator/block/CombineLanes.h"
#include "translator/block/Markers.h"
#include "translator/block/ScalarCopy.h"
#include "translator/block/WidenAtomics.h"
#include "translator/support/Diagnostics.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport::block {
namespace {

bool hasNoVectorForm(const Instruction &instruction) {
  StringRef helper = helperNameOf(instruction);
  return !helper.empty() && (instruction.mayHaveSideEffects() || !hasVectorForm(helper));
}

} // namespace

Value *OperationWidener::baseOf(Instruction &instruction, Value *mask, unsigned part) {
  Shape shape = values.shapeOf(instruction);
  if (isa<ZExtInst>(instruction) && !shape.isExact && shape.stride > 0) {
    // The first lanes may be idle just below zero, where they wrap; the last cannot be.
    int64_t span = shape.stride * (kPartLanes - 1);
    return (values.base(*instruction.getOperand(0), part) + span).resize(64) - span;
  }
  Value *base = emitScalarCopy(values, instruction, [&](Value &operand) {
    // An idle part may hold a zero divisor. But after a division by a constant, the second base
    // may follow from the first, which must then be true even if its part is idle.
    return instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))
               ? values.fromActivePart(mask, part,
                                       [&](unsigned each) { return values.base(operand, each); })
               : values.base(operand, part);
  });
  // A base is the value of a lane that may be idle.
  if (auto *copy = dyn_cast<BinaryOperator>(base);
      copy && !shape.isUniform() && !GangValues::isFull(mask))
    copy->dropPoisonGeneratingFlags();
  return base;
}

Value *OperationWidener::vectorAddress(GetElementPtrInst &element, unsigned part) {
  const DataLayout &layout = element.getDataLayout();
  Term address = values.vector(*element.getPointerOperand(), part);
  for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
    auto *fixed = dyn_cast<ConstantInt>(step.getOperand());
    if (fixed && fixed->isZero()) continue;
    if (StructType *record = step.getStructTypeOrNull())
      address =
          address +
          layout.getStructLayout(record)->getElementOffset(fixed->getZExtValue()).getFixedValue();
    else
      address = address + emit(emit.CreateSExtOrTrunc(values.vector(*step.getOperand(), part),
                                                      address.type())) *
                              step.getSequentialElementStride(layout).getFixedValue();
  }
  return address;
}

Value *OperationWidener::vectorDivision(BinaryOperator &division, unsigned part) {
  Instruction::BinaryOps opcode = division.getOpcode();
  Term left = values.vector(*division.getOperand(0), part),
       right = values.vector(*division.getOperand(1), part);
  auto *fixed = dyn_cast<ConstantInt>(division.getOperand(1));
  if (fixed) return left.apply(opcode, right);
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  bool isWide = left.bits() == 64;
  Type *words = values.vectorTypeOf(emit.getIntNTy(isWide ? 64 : 32));
  Value &divisor = *division.getOperand(1);
  bool isShared = values.shapeOf(divisor).isUniformInPart();
  std::string element = std::string(isSigned ? "" : "u") + (isWide ? "long" : "int");
  Value *wide = callHelper(
      emit, std::string(isWide ? "divide_wide_lanes" : "divide_lanes") + (isShared ? "_by" : ""),
      words,
      {emit.CreateIntCast(left, words, isSigned),
       isShared ? values.base(divisor, part).resize(isWide ? 64 : 32, isSigned)
                : emit.CreateIntCast(right, words, isSigned)},
      Effects::None, {kPartLanes, element, ""});
  Term quotient = emit(emit.CreateTrunc(wide, left.type()));
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return (right == 0).choose(quotient, left - quotient * right);
}

Value *OperationWidener::vectorCall(CallInst &call, unsigned part) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(&call);
  SmallVector<Value *> arguments;
  for (Value *argument : call.args())
    arguments.push_back(intrinsic && argument->getType()->isIntegerTy(1)
                            ? emit.getFalse()
                            : static_cast<Value *>(values.vector(*argument, part)));
  Type *type = values.vectorTypeOf(call.getType());
  if (intrinsic) return emit.CreateIntrinsic(type, intrinsic->getIntrinsicID(), arguments);
  HelperUse use = helperUseOf(call);
  use.lanes = kPartLanes;
  return callHelper(emit, helperNameOf(call), type, arguments, Effects::None, use);
}

Value *OperationWidener::vectorOf(Instruction &instruction, unsigned part) {
  auto operand = [&](unsigned index) {
    return values.vector(*instruction.getOperand(index), part);
  };
  if (auto *element = dyn_cast<GetElementPtrInst>(&instruction))
    return vectorAddress(*element, part);
  if (auto *call = dyn_cast<CallInst>(&instruction)) return vectorCall(*call, part);
  if (instruction.isIntDivRem()) return vectorDivision(cast<BinaryOperator>(instruction), part);
  Type *type = values.vectorTypeOf(instruction.getType());
  if (isa<AddrSpaceCastInst, PtrToIntInst, IntToPtrInst>(instruction))
    return emit.CreateZExtOrTrunc(operand(0), type);
  if (auto *cast = dyn_cast<CastInst>(&instruction))
    return emit.CreateCast(cast->getOpcode(), operand(0), type);
  if (isa<FreezeInst, ExtractValueInst>(instruction)) return operand(0);
  if (isa<UnaryOperator>(instruction)) return emit.CreateFNeg(operand(0));
  Term first = operand(0), second = operand(1);
  if (auto *operation = dyn_cast<BinaryOperator>(&instruction))
    return first.apply(operation->getOpcode(), second);
  if (auto *compare = dyn_cast<CmpInst>(&instruction))
    return first.compare(compare->getPredicate(), second);
  if (!isa<SelectInst>(instruction))
    internalError(Twine("'") + instruction.getOpcodeName() + "' has no vector form", &instruction);
  Value &condition = *instruction.getOperand(0);
  return (values.shapeOf(condition).isUniformInPart() ? values.base(condition, part) : first)
      .choose(second, operand(2));
}

void OperationWidener::permute(CallInst &call, Value *mask) {
  Value &value = *call.getArgOperand(0), &source = *call.getArgOperand(1);
  bool isFull = GangValues::isFull(mask);
  if (values.shapeOf(source).isUniform()) {
    LaneLoop lanes(values, arrays);
    lanes.prepare(value);
    Term from = values.base(source), found = lanes.at(value, from);
    return values.setUniform(
        call, isFull ? found : (((emit(mask) >> from) & 1) != 0).choose(found, found.like(0)));
  }
  auto active = [&](unsigned part) {
    Term lanes = values.vector(value, part);
    return isFull ? lanes : values.maskVector(mask, part).choose(lanes, lanes.like(0));
  };
  Term low = active(0), high = active(1);
  values.setVectors(call, [&](unsigned part) -> Value * {
    Value *sources = values.vector(source, part);
    if (isa<Constant>(sources)) return emit.CreateShuffleVector(low, high, sources);
    return callHelper(emit, "permute_lanes", low.type(), {low, high, sources});
  });
}

void OperationWidener::widen(Instruction &instruction, Value *mask) {
  if (auto *load = dyn_cast<LoadInst>(&instruction)) return memory.load(*load, mask);
  if (auto *store = dyn_cast<StoreInst>(&instruction)) return memory.store(*store, mask);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return widenAtomic(values, arrays, memory, instruction, mask);
  if (auto *fence = dyn_cast<FenceInst>(&instruction)) {
    emit.CreateFence(fence->getOrdering(), fence->getSyncScopeID());
    return;
  }
  if (markerOf(instruction) == Marker::Permute) return permute(cast<CallInst>(instruction), mask);
  if (markerOf(instruction) == Marker::Combine)
    return values.setUniform(
        instruction,
        combineLanes(values, static_cast<AtomicRMWInst::BinOp>(numberIn(instruction, 1)),
                     *instruction.getOperand(0), mask));
  if (markerOf(instruction) == Marker::Leading)
    return values.setUniform(instruction,
                             LaneLoop(values, arrays).atFirstOf(*instruction.getOperand(0), mask));
  if (markerOf(instruction) == Marker::Vote)
    return values.setUniform(instruction, values.bitsOf(*instruction.getOperand(0)) & mask);

  Lanes lanes{values.shapeOf(instruction)};
  if (instruction.getType()->isVoidTy() ||
      (lanes.shape.needsVector() && hasNoVectorForm(instruction)))
    return LaneLoop(values, arrays).runEach(instruction, mask);
  for (unsigned part = 0; part < kParts; ++part) {
    if (lanes.shape.needsVector()) lanes.vectors[part] = vectorOf(instruction, part);
    if (lanes.shape.isAffine && (part == 0 || !lanes.shape.partStride))
      lanes.bases[part] = baseOf(instruction, mask, part);
  }
  values.set(instruction, lanes);
}

} // namespace cuport::block
