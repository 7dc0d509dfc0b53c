#include "translator/block/LaneLoop.h"

#include "translator/lower/builder/AddressSpaces.h"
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
  Value *array = arrays.get(emit, element, spilled.size() + 1);
  spilled[&value] = array;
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
    Term first = isOneRun ? values.base(value) : (lane < kPartLanes).choose(values.base(value, 0), values.base(value, 1));
    if (shape.stride == 0) return first;
    Term steps = (isOneRun ? lane : lane & (kPartLanes - 1)).resize(type->isPointerTy() ? 64 : first.bits());
    return type->isPointerTy() ? first.offset(steps * shape.stride) : first + steps * shape.stride;
  }
  if (isa<AddrSpaceCastInst>(value)) return at(*cast<Instruction>(value).getOperand(0), lane);
  if (isComputedPerLane(value)) {
    Instruction *copy = cast<Instruction>(value).clone();
    copy->mutateType(type);
    for (Use &operand : copy->operands()) operand.set(at(*operand, lane));
    return emit(emit.Insert(copy));
  }
  Type *element = storedTypeOf(value.getType());
  Term stored = place(spilled.at(&value), element, lane).load(element);
  return type->isIntegerTy(1) ? stored != 0 : stored.as(type);
}

void LaneLoop::run(Value *mask, function_ref<Value *(Term)> body) {
  auto once = [&](Term lane) {
    Value *result = body(lane);
    if (!result) return;
    Type *element = storedTypeOf(result->getType());
    results = arrays.get(emit, element, 0);
    place(results, element, lane)
        .store(result->getType()->isIntegerTy(1) ? emit(result).resize(32) : emit(result).as(element));
  };
  if (mask == emit.getInt32(1)) return once(emit.i32(0));
  if (GangValues::isFull(mask)) {
    emit.loop(
        emit.i32(0), [](Term lane) { return lane < kWarpSize; },
        [&](Term lane) {
          once(lane);
          return lane + 1;
        });
    return;
  }
  emit.loop(
      mask, [](Term rest) { return rest != 0; },
      [&](Term rest) {
        once(rest.apply(Intrinsic::cttz, emit.getTrue()));
        return rest & (rest - 1);
      });
}

void LaneLoop::finish(const Instruction &instruction) {
  if (!results) return;
  Type *element = storedTypeOf(instruction.getType());
  values.setVectors(instruction, [&](unsigned part) {
    Term lanes = place(results, element, emit.i32(part * kPartLanes)).load(values.vectorTypeOf(element));
    return instruction.getType()->isIntegerTy(1) ? lanes != 0 : lanes;
  });
}

} // namespace cuport::block
