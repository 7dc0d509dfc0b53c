#include "translator/block/LaneLoop.h"

#include "translator/block/ScalarCopy.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

using namespace llvm;

namespace cuport::block {

Value *LaneArrays::get(Emitter &emit, Type *element, unsigned index) {
  Value *&array = arrays[{element, index}];
  if (!array)
    array = new AllocaInst(ArrayType::get(element, kWarpSize), kPrivateSpace, nullptr,
                           Align(element->getScalarSizeInBits() / 8 * kPartLanes), "lanes",
                           emit.GetInsertBlock()->getParent()->getEntryBlock().begin());
  return array;
}

Type *LaneLoop::storedTypeOf(Type *type) {
  return type->isIntegerTy(1) ? emit.getInt32Ty() : values.vectorTypeOf(type)->getScalarType();
}

Value *LaneLoop::arrayFor(const Value &value) {
  Value *&array = spilled[&value];
  if (!array) array = arrays.get(emit, storedTypeOf(value.getType()), spilled.size());
  return array;
}

Term LaneLoop::place(Value *array, Type *element, Value *lane) {
  return emit(emit.CreateGEP(element, array, emit.CreateZExt(lane, emit.getInt64Ty())));
}

/// An address costs less to compute from its narrow index than to compute as a vector and store.
bool LaneLoop::isComputedPerLane(const Value &value) const {
  return isa<GetElementPtrInst, AddrSpaceCastInst, SExtInst, ZExtInst>(value);
}

void LaneLoop::prepare(Value &value) {
  Shape shape = values.shapeOf(value);
  if (!shape.needsVector() || spilled.contains(&value)) return;
  if (isComputedPerLane(value)) {
    for (Value *operand : cast<Instruction>(value).operand_values()) prepare(*operand);
    return;
  }
  Type *element = storedTypeOf(value.getType());
  Value *array = arrayFor(value);
  for (unsigned part = 0; part < kParts; ++part)
    place(array, element, emit.i32(part * kPartLanes))
        .store(emit.CreateZExtOrBitCast(values.vector(value, part), values.vectorTypeOf(element)));
}

Term LaneLoop::at(Value &value, Term lane) {
  Shape shape = values.shapeOf(value);
  if (shape.isUniform()) return values.base(value);
  Type *type = values.scalarTypeOf(value.getType());
  if (!shape.needsVector()) {
    bool isOneRun = shape.partStride == shape.stride * kPartLanes;
    Term first = isOneRun
                     ? values.base(value)
                     : (lane < kPartLanes).choose(values.base(value, 0), values.base(value, 1));
    if (shape.stride == 0) return first;
    Term steps =
        (isOneRun ? lane : lane & (kPartLanes - 1)).resize(type->isPointerTy() ? 64 : first.bits());
    return type->isPointerTy() ? first.offset(steps * shape.stride) : first + steps * shape.stride;
  }
  if (isComputedPerLane(value))
    return emit(emitScalarCopy(values, cast<Instruction>(value),
                               [&](Value &operand) { return at(operand, lane); }));
  Type *element = storedTypeOf(value.getType());
  Term stored = place(spilled.at(&value), element, lane).load(element);
  return type->isIntegerTy(1) ? stored != 0 : stored.as(type);
}

Term LaneLoop::atFirstOf(Value &value, Value *mask) {
  prepare(value);
  return at(value, emit(mask).apply(Intrinsic::cttz, emit.getTrue()));
}

void LaneLoop::run(Value *mask, function_ref<void(Term)> body) {
  if (mask == emit.getInt32(1)) return body(emit.i32(0));
  if (GangValues::isFull(mask)) {
    emit.loop(
        emit.i32(0), [](Term lane) { return lane < kWarpSize; },
        [&](Term lane) {
          body(lane);
          return lane + 1;
        });
    return;
  }
  emit.loop(
      mask, [](Term rest) { return rest != 0; },
      [&](Term rest) {
        body(rest.apply(Intrinsic::cttz, emit.getTrue()));
        return rest & (rest - 1);
      });
}

void LaneLoop::keep(const Value &value, Term lane, Value *scalar) {
  Type *element = storedTypeOf(value.getType());
  place(arrayFor(value), element, lane)
      .store(value.getType()->isIntegerTy(1) ? emit(scalar).resize(32) : emit(scalar).as(element));
}

void LaneLoop::collect(const Value &value) {
  Type *element = storedTypeOf(value.getType());
  values.setVectors(value, [&](unsigned part) {
    Term lanes = place(arrayFor(value), element, emit.i32(part * kPartLanes))
                     .load(values.vectorTypeOf(element));
    return value.getType()->isIntegerTy(1) ? lanes != 0 : lanes;
  });
}

void LaneLoop::runEach(Instruction &instruction, Value *mask) {
  for (Value *operand : instruction.operand_values()) prepare(*operand);
  run(mask, [&](Term lane) {
    Value *result =
        emitScalarCopy(values, instruction, [&](Value &operand) { return at(operand, lane); });
    if (!instruction.use_empty()) keep(instruction, lane, result);
  });
  if (!instruction.use_empty()) collect(instruction);
}

} // namespace cuport::block
