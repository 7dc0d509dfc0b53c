#include "translator/block/WidenMemory.h"

#include "translator/block/Markers.h"
#include "translator/support/HelperCalls.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

Value &addressOf(const Instruction &access) { return *access.getOperand(isa<StoreInst>(access) ? 1 : 0); }

Type *heldBy(const Instruction &access) {
  return isa<StoreInst>(access) ? access.getOperand(0)->getType() : access.getType();
}

int64_t sizeOf(const Instruction &access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(heldBy(access)));
}

/// Another worker may be watching, so each lane's access must happen just as it is written. A bool
/// has no vector in memory, nor has a misaligned element in the helpers.
bool needsLaneLoop(const Instruction &access) {
  Align alignment = isa<StoreInst>(access) ? cast<StoreInst>(access).getAlign() : cast<LoadInst>(access).getAlign();
  return (access.isVolatile() && !isWorkerLocal(access)) || heldBy(access)->isIntegerTy(1) ||
         alignment < static_cast<uint64_t>(sizeOf(access));
}

/// An address that is a base for each part, plus a multiple of one narrow index.
struct IndexedAddress {
  Value *root = nullptr;
  SmallVector<std::pair<Value *, uint64_t>> sharedTerms;
  uint64_t offset = 0;
  CastInst *index = nullptr;
  uint64_t scale = 0;
};

std::optional<IndexedAddress> asIndexed(Value *pointer, const GangValues &values) {
  IndexedAddress address;
  for (; !values.shapeOf(*pointer).isUniformInPart(); pointer = cast<User>(pointer)->getOperand(0)) {
    if (isa<AddrSpaceCastInst>(pointer)) continue;
    auto *element = dyn_cast<GetElementPtrInst>(pointer);
    if (!element) return std::nullopt;
    const DataLayout &layout = element->getDataLayout();
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
      Value *term = step.getOperand();
      if (StructType *record = step.getStructTypeOrNull()) {
        address.offset += layout.getStructLayout(record)->getElementOffset(cast<ConstantInt>(term)->getZExtValue());
      } else if (values.shapeOf(*term).isUniformInPart()) {
        address.sharedTerms.emplace_back(term, step.getSequentialElementStride(layout));
      } else {
        if (address.index || !isa<SExtInst, ZExtInst>(term) || !term->getType()->isIntegerTy(64)) return std::nullopt;
        address.index = cast<CastInst>(term);
        address.scale = step.getSequentialElementStride(layout);
      }
    }
  }
  address.root = pointer;
  return address.index ? std::optional(address) : std::nullopt;
}

} // namespace

bool MemoryWidener::isContiguous(const Instruction &access, const Divergence &divergence) {
  if (!isa<LoadInst, StoreInst>(access)) return false;
  Shape shape = divergence.shapeOf(addressOf(access));
  return shape.isAffine && shape.stride == sizeOf(access) && !needsLaneLoop(access);
}

Term MemoryWidener::call(StringRef helper, Type *element, ArrayRef<Value *> arguments, bool isStore) {
  return emit(callHelper(emit, helper, isStore ? emit.getVoidTy() : values.vectorTypeOf(element), arguments,
                         isStore ? Effects::Any : Effects::ReadsMemory,
                         {kPartLanes, elementNameOf(*element), ""}));
}

/// The address of a part's first lane; with `mask`, of an active part's.
Term MemoryWidener::affineAddress(const Instruction &access, Value *mask, unsigned part) {
  Value &address = addressOf(access);
  if (!values.shapeOf(address).isExact && !isWorkerLocal(access)) {
    // An index that wraps is near 2^31, give or take a part's width.
    uint64_t limit = ((uint64_t{1} << 31) - (uint64_t{1} << 20)) * sizeOf(access);
    allocationLimit = allocationLimit ? std::min(allocationLimit, limit) : limit;
  }
  if (!mask) return values.base(address, part);
  return values.fromActivePart(mask, part, [&](unsigned each) { return values.base(address, each); });
}

Term MemoryWidener::loadScalar(LoadInst &load, Value *address) {
  Type *type = values.scalarTypeOf(load.getType());
  return emit(emit.CreateAlignedLoad(type->isPointerTy() ? emit.getInt64Ty() : type, address, load.getAlign(),
                                     load.isVolatile() && !isWorkerLocal(load)))
      .as(type);
}

void MemoryWidener::storeScalar(StoreInst &store, Value *value, Value *address) {
  emit.CreateAlignedStore(value->getType()->isPointerTy() ? emit(value).asInteger() : value, address,
                          store.getAlign(), store.isVolatile() && !isWorkerLocal(store));
}

Term MemoryWidener::gather(LoadInst &load, Value *mask, unsigned part) {
  Value &pointer = addressOf(load);
  Term bits = values.partOf(mask, part);
  if (Shape shape = values.shapeOf(pointer); shape.isAffine && GangValues::isFull(mask))
    return call("load_strided", load.getType(), {affineAddress(load, nullptr, part), emit.i64(shape.stride)});
  std::optional<IndexedAddress> address = asIndexed(&pointer, values);
  if (!address) return call("gather", load.getType(), {values.vector(pointer, part), bits});
  Term base = values.base(*address->root, part).offset(address->offset);
  for (auto [term, scale] : address->sharedTerms)
    base = base.offset(values.base(*term, part).resize(64, true) * scale);
  bool isSigned = isa<SExtInst>(address->index);
  Value *index = emit.CreateIntCast(values.vector(*address->index->getOperand(0), part),
                                    values.vectorTypeOf(emit.getInt32Ty()), isSigned);
  return call(isSigned ? "gather_signed" : "gather_unsigned", load.getType(),
              {base, index, emit.i64(address->scale), bits});
}

void MemoryWidener::load(LoadInst &load, Value *mask) {
  Value &pointer = addressOf(load);
  Shape shape = values.shapeOf(pointer);
  if (shape.isUniformInPart()) {
    Lanes lanes{values.shapeOf(load)};
    for (unsigned part = 0; part < (shape.isUniform() ? 1 : kParts); ++part)
      lanes.bases[part] = loadScalar(load, affineAddress(load, mask, part));
    return values.set(load, lanes);
  }
  if (needsLaneLoop(load)) {
    LaneLoop loop(values, arrays);
    loop.prepare(pointer);
    loop.run(mask, [&](Term lane) { return loadScalar(load, loop.at(pointer, lane)); });
    return loop.finish(load);
  }
  values.setVectors(load, [&](unsigned part) -> Value * {
    if (!shape.isAffine || shape.stride != sizeOf(load)) return gather(load, mask, part);
    // Scratch memory has margins, so idle lanes beside an active one may read it.
    if (GangValues::isFull(mask) || isWorkerLocal(load))
      return emit.CreateAlignedLoad(values.vectorTypeOf(load.getType()), affineAddress(load, mask, part), Align());
    return call("load_some", load.getType(), {affineAddress(load, nullptr, part), values.partOf(mask, part)});
  });
}

void MemoryWidener::store(StoreInst &store, Value *mask) {
  Value &pointer = addressOf(store), &value = *store.getValueOperand();
  Shape shape = values.shapeOf(pointer);
  if (shape.isAffine && shape.stride == sizeOf(store) && !needsLaneLoop(store)) {
    for (unsigned part = 0; part < kParts; ++part) {
      Term address = affineAddress(store, nullptr, part), lanes = values.vector(value, part);
      if (GangValues::isFull(mask))
        emit.CreateAlignedStore(lanes, address, Align());
      else
        call(isWorkerLocal(store) ? "blend_into" : "store_some", value.getType(),
             {address, lanes, values.partOf(mask, part)}, true);
    }
    return;
  }
  LaneLoop loop(values, arrays);
  loop.prepare(pointer);
  loop.prepare(value);
  auto once = [&](Term lane) -> Value * {
    Term stored = loop.at(value, lane);
    storeScalar(store, stored, loop.at(pointer, lane));
    return nullptr;
  };
  // Of lanes that store to one address, any may win.
  if (shape.isUniform())
    once(emit(mask).apply(Intrinsic::cttz, emit.getTrue()));
  else
    loop.run(mask, once);
}

/// All lanes update one word, so one compare-and-swap serves them all.
void MemoryWidener::combineAtomics(AtomicRMWInst &update, Value *mask) {
  Value &operand = *update.getValOperand();
  Term address = values.base(addressOf(update));
  Type *type = update.getType(), *word = emit.getIntNTy(type->getScalarSizeInBits());
  LaneLoop loop(values, arrays);
  loop.prepare(operand);
  Term seen = emit.variable(word, "seen"), current = emit.variable(type, "current");
  seen.store(emit.CreateLoad(word, address, /*isVolatile=*/true));
  emit.loop(
      emit.getTrue(), [](Term hasFailed) { return hasFailed; },
      [&](Term) {
        Term expected = seen.load(word);
        current.store(expected.as(type));
        loop.run(mask, [&](Term lane) -> Value * {
          Term old = current.load(type);
          current.store(updatedValue(emit, update.getOperation(), old, loop.at(operand, lane), true));
          return update.use_empty() ? nullptr : static_cast<Value *>(old);
        });
        Term wanted = current.load(type).asInteger();
        // A maximum that stands needs no write.
        emit.ifThen(wanted != expected, [&] {
          seen.store(emit.CreateExtractValue(
              emit.CreateAtomicCmpXchg(address, expected, wanted, {}, AtomicOrdering::Monotonic, AtomicOrdering::Monotonic), 0));
        });
        return seen.load(word) != expected;
      });
  loop.finish(update);
}

void MemoryWidener::atomic(Instruction &access, Value *mask) {
  auto *update = dyn_cast<AtomicRMWInst>(&access);
  if (update && !isWorkerLocal(access) && values.shapeOf(addressOf(access)).isUniform() &&
      !update->getType()->isPointerTy())
    return combineAtomics(*update, mask);
  LaneLoop loop(values, arrays);
  for (Value *operand : access.operand_values()) loop.prepare(*operand);
  loop.run(mask, [&](Term lane) -> Value * {
    auto number = [&](unsigned index) {
      Term value = loop.at(*access.getOperand(index), lane);
      return value.type()->isPointerTy() ? value.asInteger() : value;
    };
    Term address = loop.at(addressOf(access), lane), operand = number(1), old = operand;
    constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;
    if (isWorkerLocal(access)) {
      old = address.load(operand.type());
      address.store(update ? updatedValue(emit, update->getOperation(), old, operand, false)
                           : (old == operand).choose(number(2), old));
    } else if (update) {
      old = emit(emit.CreateAtomicRMW(update->getOperation(), address, operand, {}, kRelaxed));
    } else {
      old = emit(emit.CreateExtractValue(emit.CreateAtomicCmpXchg(address, operand, number(2), {}, kRelaxed, kRelaxed), 0));
    }
    return access.use_empty() ? nullptr : static_cast<Value *>(old);
  });
  loop.finish(access);
}

} // namespace cuport::block
