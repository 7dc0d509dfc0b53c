#include "translator/block/WidenMemory.h"

#include "translator/block/GangCosts.h"
#include "translator/block/Layout.h"
#include "translator/block/MarkStreams.h"
#include "translator/block/Markers.h"
#include "translator/block/PrivateRows.h"
#include "translator/block/ScalarCopy.h"
#include "translator/block/WidenRows.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

Value &addressOf(const Instruction &access) {
  return *access.getOperand(isa<StoreInst>(access) ? 1 : 0);
}

Type *heldBy(const Instruction &access) {
  return isa<StoreInst>(access) ? access.getOperand(0)->getType() : access.getType();
}

int64_t sizeOf(const Instruction &access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(heldBy(access)));
}

/// Another worker may be watching, so each lane's access must happen just as it is written. A bool
/// has no vector in memory.
bool needsLaneLoop(const Instruction &access) {
  return (access.isVolatile() && !isWorkerLocal(access)) || heldBy(access)->isIntegerTy(1);
}

/// `array[index ^ flips]`, where the indices are an aligned run: the step of a sort or an FFT. The
/// lanes of a part then reach one run of elements, in another order.
struct Butterfly {
  Term first;
  Term flips;
};

std::optional<Butterfly> asButterfly(GangValues &values, const Instruction &access, unsigned part) {
  using namespace PatternMatch;
  auto *element = dyn_cast<GetElementPtrInst>(&addressOf(access));
  Value *index = nullptr, *flips = nullptr;
  Value *widened = element ? element->getOperand(element->getNumIndices()) : nullptr;
  if (!widened || !match(widened, m_ZExtOrSExt(m_Xor(m_Value(index), m_Value(flips)))) ||
      static_cast<int64_t>(access.getDataLayout().getTypeAllocSize(
          element->getResultElementType())) != sizeOf(access) ||
      !all_of(drop_end(element->operand_values()),
              [&](Value *each) { return values.shapeOf(*each).isUniformInPart(); }))
    return std::nullopt;
  if (values.shapeOf(*index).isUniformInPart()) std::swap(index, flips);
  Shape ramp = values.shapeOf(*index);
  if (ramp.needsVector() || ramp.stride != 1 || ramp.partZeroBits() < Log2_32(kPartLanes) ||
      !values.shapeOf(*flips).isUniformInPart())
    return std::nullopt;

  Term lowest =
      ((values.base(*index, part) ^ values.base(*flips, part)) & ~(kPartLanes - uint64_t{1}))
          .resize(widened->getType()->getIntegerBitWidth(), isa<SExtInst>(widened));
  Value *first = emitScalarCopy(values, *element, [&](Value &each) {
    return &each == widened ? lowest : values.base(each, part);
  });
  return Butterfly{values.emit(first), values.base(*flips, part).resize(32)};
}

/// The piece of `run` that holds `access`, when it is cut into powers of two of at most `bytes`.
ArrayRef<Instruction *> rowOf(ArrayRef<Instruction *> run, const Instruction &access,
                              int64_t bytes) {
  auto longest = [&] {
    return std::min(
        {bit_floor(run.size()), size_t{kPartLanes}, static_cast<size_t>(bytes / sizeOf(access))});
  };
  while (!run.empty() && !is_contained(run.take_front(longest()), &access))
    run = run.drop_front(longest());
  return run.take_front(longest());
}

bool comesFirst(const Instruction *one, const Instruction *other) {
  return one->comesBefore(other);
}

} // namespace

bool isDense(const Instruction &access, const Shape &address) {
  int64_t size = sizeOf(access);
  return address.isAffine && address.stride > 0 && address.stride % size == 0 &&
         address.stride <= kMaxDenseStride * size;
}

bool MemoryWidener::isContiguous(const Instruction &access, const Divergence &divergence) {
  if (!isa<LoadInst, StoreInst>(access)) return false;
  Shape shape = divergence.shapeOf(addressOf(access));
  return shape.isAffine && shape.stride == sizeOf(access) && !needsLaneLoop(access);
}

Term MemoryWidener::call(StringRef helper, Type *element, ArrayRef<Value *> arguments,
                         bool isStore) {
  return emit(callHelper(emit, helper, isStore ? emit.getVoidTy() : values.vectorTypeOf(element),
                         arguments, isStore ? Effects::Any : Effects::ReadsMemory,
                         {kPartLanes, elementNameOf(*element), ""}));
}

void MemoryWidener::limitAllocations(const Instruction &access, int64_t unit) {
  if (unit == 0 || isWorkerLocal(access)) return;
  // An index that wraps is near 2^31, give or take a part's width.
  uint64_t limit = ((uint64_t{1} << 31) - (uint64_t{1} << 20)) * unit;
  *allocationLimit = *allocationLimit ? std::min(*allocationLimit, limit) : limit;
}

Scattered MemoryWidener::scattered(const Instruction &access, unsigned part) {
  Scattered places(values, addressOf(access), part, allocationLimit || isWorkerLocal(access));
  limitAllocations(access, places.wrappingUnit);
  return places;
}

/// The address of a part's first lane; with `mask`, of an active part's.
Term MemoryWidener::affineAddress(const Instruction &access, Value *mask, unsigned part) {
  Value &address = addressOf(access);
  if (!values.shapeOf(address).isExact) limitAllocations(access, sizeOf(access));
  if (!mask || isPrivateRow(access, values.divergence)) return values.base(address, part);
  return values.fromActivePart(mask, part,
                               [&](unsigned each) { return values.base(address, each); });
}

Term MemoryWidener::startOfRun(Instruction &access, Value *mask, unsigned part) {
  if (Shape shape = values.shapeOf(addressOf(access)); shape.isAffine)
    return shape.stride == sizeOf(access) ? affineAddress(access, nullptr, part).asInteger()
                                          : emit.i64(0);
  return scattered(access, part).startOfRun(sizeOf(access), values.partOf(mask, part));
}

ArrayRef<Instruction *> MemoryWidener::runOf(Instruction &access) {
  auto [entry, isNew] = runs.try_emplace(access.getParent());
  if (isNew) entry->second = adjacentAccessesIn(*access.getParent());
  for (const AccessRun &run : entry->second)
    if (is_contained(run, &access) && none_of(run, [&](const Instruction *each) {
          return needsLaneLoop(*each) || values.shapeOf(addressOf(*each)).stride !=
                                             values.shapeOf(addressOf(access)).stride;
        }))
      return run;
  return {};
}

/// Whether `access` is in a row of the most bytes, which moves fastest as such.
bool MemoryWidener::fillsRow(Instruction &access) {
  return static_cast<int64_t>(rowOf(runOf(access), access, kRowBytes).size()) * sizeOf(access) ==
         kRowBytes;
}

/// Whether `run` is fields of a small struct in an array, other than one that fills a row.
bool MemoryWidener::isStruct(ArrayRef<Instruction *> run) {
  if (run.empty()) return false;
  Shape shape = values.shapeOf(addressOf(*run.front()));
  return isDense(*run.front(), shape) && !fillsRow(*run.front()) &&
         static_cast<int64_t>(run.size()) * sizeOf(*run.front()) <= shape.stride;
}

bool MemoryWidener::storeAsRow(StoreInst &store, Value *mask) {
  if (!GangValues::isFull(mask) || !fillsRow(store)) return false;
  ArrayRef<Instruction *> row = rowOf(runOf(store), store, kRowBytes);
  if (*max_element(row, comesFirst) != &store) return true;
  Shape shape = values.shapeOf(addressOf(store));
  if (shape.stride == kRowBytes && outputArrayOf(*row.front())) {
    storeVectors(*row.front(),
                 [&](unsigned part) { return joinedRows(values, fieldsOf(row, part)); });
    return true;
  }
  for (unsigned part = 0; part < kParts; ++part) {
    if (shape.isAffine) {
      Term first = affineAddress(*row.front(), nullptr, part);
      storeRows(values, fieldsOf(row, part),
                [&](unsigned lane) { return first.offset(lane * shape.stride); });
      continue;
    }
    Scattered places = scattered(*row.front(), part);
    storeRows(values, fieldsOf(row, part), [&](unsigned lane) { return places.addressOf(lane); });
  }
  return true;
}

/// What `stores` store, all as one type.
SmallVector<Value *> MemoryWidener::fieldsOf(ArrayRef<Instruction *> stores, unsigned part) {
  return to_vector(map_range(stores, [&](Instruction *field) -> Value * {
    return values.vector(*field->getOperand(0), part)
        .as(values.vectorTypeOf(heldBy(*stores.front())));
  }));
}

SmallVector<Value *> MemoryWidener::loadFields(LoadInst &load, ArrayRef<Instruction *> row,
                                               Value *mask, unsigned part) {
  Shape shape = values.shapeOf(addressOf(load));
  int64_t size = sizeOf(load), start = -(find(row, &load) - row.begin()) * size;
  Type *element = values.vectorTypeOf(load.getType())->getScalarType();
  unsigned bits = element->getScalarSizeInBits();
  auto split = [&](ArrayRef<Value *> words) {
    SmallVector<Value *> fields;
    for (Value *word : words)
      for (unsigned low = 0; low < emit(word).bits() && fields.size() < row.size(); low += bits)
        fields.push_back(
            emit.CreateTrunc(emit(word) >> low, values.vectorTypeOf(emit.getIntNTy(bits))));
    return fields;
  };
  // Narrow fields move as words, since threads mostly widen them anyway.
  auto loadEachRow = [&](function_ref<Value *(unsigned)> addressOf) {
    // A CPU's own prefetcher does not follow so many rows.
    if (row.size() * size == kCacheLine && isStream(load) && !isWorkerLocal(load) &&
        values.divergence.flow.loops.getLoopFor(load.getParent()))
      for (unsigned lane = 0; lane < kPartLanes; ++lane)
        callHelper(emit, "prefetch", emit.getVoidTy(),
                   {emit(addressOf(lane)).offset(3 * kCacheLine)}, Effects::Any);
    if (size >= 4 || row.size() * size < 8) return loadRows(values, element, row.size(), addressOf);
    return split(loadRows(values, emit.getInt32Ty(), row.size() * size / 4, addressOf));
  };
  if (shape.isAffine && GangValues::isFull(mask)) {
    Term first = affineAddress(load, nullptr, part).offset(start);
    if (!isStruct(row))
      return loadEachRow([&](unsigned lane) { return first.offset(lane * shape.stride); });
    // An aligned word lies in one page, so its unread bytes exist.
    if (size < 4 && shape.stride <= 8 && getLoadStoreAlignment(row.front()) >= shape.stride &&
        isPowerOf2_64(shape.stride))
      return split({emit.CreateAlignedLoad(values.vectorTypeOf(emit.getIntNTy(shape.stride * 8)),
                                           first, Align())});
    return loadDense(values, first, element, shape.stride / size, row.size());
  }
  Scattered places = scattered(load, part);
  if (row.size() * size == 3) {
    Term active = values.partOf(mask, part);
    if (std::optional<Term> pixels = places.gatherThree(start, active))
      return split({static_cast<Value *>(*pixels)});
    SmallVector<Value *> fields;
    for (int64_t byte = 0; byte < 3; ++byte)
      fields.push_back(places.gather(element, start + byte, active));
    return fields;
  }
  // A short row is one wider element, and those may turn out to be neighbours.
  if (row.size() * bits <= 64)
    return split({static_cast<Value *>(
        places.gather(emit.getIntNTy(row.size() * bits), start, values.partOf(mask, part)))});
  places.fillIdleLanes(scattered(load, 1 - part), mask);
  return loadEachRow([&](unsigned lane) { return places.addressOf(lane).offset(start); });
}

bool MemoryWidener::loadWithRun(LoadInst &load, Value *mask) {
  ArrayRef<Instruction *> row = runOf(load);
  if (!GangValues::isFull(mask) || !isStruct(row)) {
    if (GangValues::isFull(mask) && !fillsRow(load) &&
        isDense(load, values.shapeOf(addressOf(load))))
      return false;
    bool isPixel = row.size() * sizeOf(load) == 3 &&
                   !(GangValues::isFull(mask) && values.shapeOf(addressOf(load)).isAffine);
    if (!isPixel) row = rowOf(row, load, kCacheLine);
  }
  if (row.size() < 2) return false;
  if (*min_element(row, comesFirst) != &load) return true;
  std::array<SmallVector<Value *>, kParts> fields;
  for (auto [part, own] : enumerate(fields)) own = loadFields(load, row, mask, part);
  for (auto [index, member] : enumerate(row))
    values.setVectors(*member, [&](unsigned part) {
      return emit(fields[part][index]).as(values.vectorTypeOf(member->getType()));
    });
  return true;
}

Term MemoryWidener::loadPart(LoadInst &load, Value *mask, unsigned part) {
  Value &pointer = addressOf(load);
  Shape shape = values.shapeOf(pointer);
  Term bits = values.partOf(mask, part);
  int64_t size = sizeOf(load);
  if (shape.isAffine && shape.stride == size) {
    // Scratch memory has margins, so idle lanes beside an active one may read it.
    if (GangValues::isFull(mask) || isWorkerLocal(load))
      return emit(emit.CreateAlignedLoad(values.vectorTypeOf(load.getType()),
                                         affineAddress(load, mask, part), Align()));
    return call("load_some", load.getType(), {affineAddress(load, nullptr, part), bits});
  }
  if (std::optional<Butterfly> butterfly = asButterfly(values, load, part)) {
    bits = emit.helper("flip_bits", bits.type(), {bits, butterfly->flips});
    return call("flip_lanes", load.getType(),
                {call("load_some", load.getType(), {butterfly->first, bits}), butterfly->flips});
  }
  if (!shape.isAffine || !GangValues::isFull(mask))
    return scattered(load, part).gather(load.getType(), 0, bits);
  Term first = affineAddress(load, nullptr, part);
  if (isDense(load, shape))
    return emit(loadDense(values, first, load.getType(), shape.stride / size, 1).front());
  return call("load_strided", load.getType(), {first, emit.i64(shape.stride)});
}

/// Later gangs and blocks go on along the same rows, of which there are often more than a CPU's own
/// prefetcher follows.
void MemoryWidener::prefetch(Instruction &access) {
  Shape shape = values.shapeOf(addressOf(access));
  if (!isStream(access) || isWorkerLocal(access)) return;
  if (!shape.isAffine && !isIrregular(addressOf(access), values.divergence))
    for (unsigned part = 0; part < kParts; ++part)
      callHelper(emit, "prefetch", emit.getVoidTy(),
                 {scattered(access, part).addressOf(0).offset(leadOf(access))}, Effects::Any);
  if (!isDense(access, shape)) return;
  if (ArrayRef<Instruction *> run = runOf(access); !run.empty() && run.front() != &access) return;
  for (unsigned part = 0; part < (shape.partStride == 0 ? 1 : kParts); ++part)
    for (int64_t line = 0; line < shape.stride * kPartLanes; line += kCacheLine)
      callHelper(emit, "prefetch", emit.getVoidTy(),
                 {values.base(addressOf(access), part).offset(leadOf(access) + line)},
                 Effects::Any);
}

void MemoryWidener::load(LoadInst &load, Value *mask) {
  Shape shape = values.shapeOf(addressOf(load));
  if (shape.isUniformInPart()) {
    Lanes lanes{values.shapeOf(load)};
    for (unsigned part = 0; part < (shape.isUniform() ? 1 : kParts); ++part)
      lanes.bases[part] =
          emitScalarCopy(values, load, [&](Value &) { return affineAddress(load, mask, part); });
    return values.set(load, lanes);
  }
  if (needsLaneLoop(load)) return LaneLoop(values, arrays).runEach(load, mask);
  prefetch(load);
  if ((shape.isAffine && shape.stride == sizeOf(load)) || !loadWithRun(load, mask))
    values.setVectors(load, [&](unsigned part) { return loadPart(load, mask, part); });
}

bool MemoryWidener::storeWithRun(StoreInst &store, Value *mask) {
  Shape shape = values.shapeOf(addressOf(store));
  if (!GangValues::isFull(mask) || !isDense(store, shape) || fillsRow(store)) return false;
  ArrayRef<Instruction *> fields = runOf(store);
  if (static_cast<int64_t>(fields.size()) * sizeOf(store) != shape.stride) return false;
  if (*max_element(fields, comesFirst) != &store) return true;
  storeVectors(*fields.front(),
               [&](unsigned part) { return interleaved(values, fieldsOf(fields, part)); });
  return true;
}

void MemoryWidener::storeVectors(Instruction &first,
                                 function_ref<SmallVector<Value *>(unsigned)> vectorsOf) {
  SmallVector<Value *> low = vectorsOf(0), high = vectorsOf(1);
  Argument *array = outputArrayOf(first);
  for (auto [index, own, other] : enumerate(low, high)) {
    auto place = [&](unsigned part) {
      return affineAddress(first, nullptr, part).offset(index * kPartLanes * sizeOf(first));
    };
    if (array) {
      call("store_output", heldBy(first), {values.base(*array), place(0), own, place(1), other},
           true);
      continue;
    }
    emit.CreateAlignedStore(own, place(0), Align());
    emit.CreateAlignedStore(other, place(1), Align());
  }
}

bool MemoryWidener::storeAsWords(StoreInst &store, Value *mask) {
  ArrayRef<Instruction *> row = rowOf(runOf(store), store, sizeof(uint64_t));
  if (row.size() < 2) return false;
  if (*max_element(row, comesFirst) != &store) return true;
  unsigned bits = sizeOf(store) * 8;
  Type *word = emit.getIntNTy(row.size() * bits);
  for (unsigned part = 0; part < kParts; ++part) {
    Term words = values.splat(ConstantInt::get(word, 0));
    for (auto [index, field] : enumerate(row)) {
      Term value =
          values.vector(*field->getOperand(0), part).as(values.vectorTypeOf(emit.getIntNTy(bits)));
      words = words | (emit(emit.CreateZExt(value, words.type())) << index * bits);
    }
    scattered(*row.front(), part).scatter(words, 0, values.partOf(mask, part));
  }
  return true;
}

void MemoryWidener::storePrivateRow(StoreInst &store, Value *mask) {
  if (!idleReaders) idleReaders = blocksWithIdleReaders(values.divergence);
  bool keepsIdleLanes = !GangValues::isFull(mask) &&
                        (values.hasLanesElsewhere || idleReaders->contains(store.getParent()));
  for (unsigned part = 0; part < kParts; ++part) {
    Term lanes = values.vector(*store.getValueOperand(), part);
    Term address = affineAddress(store, nullptr, part);
    if (keepsIdleLanes)
      lanes = values.maskVector(mask, part)
                  .choose(lanes, emit.CreateAlignedLoad(lanes.type(), address, Align()));
    emit.CreateAlignedStore(lanes, address, Align());
  }
}

void MemoryWidener::store(StoreInst &store, Value *mask) {
  Value &pointer = addressOf(store), &value = *store.getValueOperand();
  Shape shape = values.shapeOf(pointer);
  LaneLoop loop(values, arrays);
  if (shape.isUniform()) {
    // Of lanes that store to one address, any may win.
    emitScalarCopy(values, store, [&](Value &operand) { return loop.atFirstOf(operand, mask); });
    return;
  }
  if (needsLaneLoop(store)) return loop.runEach(store, mask);
  if (isPrivateRow(store, values.divergence)) return storePrivateRow(store, mask);
  // An output's own stores fetch ahead, unless they bypass the cache.
  if (!GangValues::isFull(mask) || !outputArrayOf(store)) prefetch(store);
  if (GangValues::isFull(mask) && shape.isAffine && shape.stride == sizeOf(store))
    return storeVectors(store, [&](unsigned part) {
      return SmallVector<Value *>{static_cast<Value *>(values.vector(value, part))};
    });
  if (!shape.isAffine || shape.stride != sizeOf(store)) {
    if (storeAsRow(store, mask) || storeWithRun(store, mask) || storeAsWords(store, mask)) return;
    if (shape.isAffine) return loop.runEach(store, mask);
  }
  for (unsigned part = 0; part < kParts; ++part) {
    Term lanes = values.vector(value, part), bits = values.partOf(mask, part);
    StringRef storeSome = isWorkerLocal(store) ? "blend_into" : "store_some";
    if (std::optional<Butterfly> butterfly = asButterfly(values, store, part))
      call(storeSome, value.getType(),
           {butterfly->first, call("flip_lanes", value.getType(), {lanes, butterfly->flips}),
            emit.helper("flip_bits", bits.type(), {bits, butterfly->flips})},
           true);
    else if (!shape.isAffine)
      scattered(store, part).scatter(lanes, 0, bits);
    else
      call(storeSome, value.getType(), {affineAddress(store, nullptr, part), lanes, bits}, true);
  }
}

} // namespace cuport::block
