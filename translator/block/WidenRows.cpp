#include "translator/block/WidenRows.h"

#include "translator/support/HelperCalls.h"

using namespace llvm;

namespace cuport::block {
namespace {

/// The vector whose lane `l` is element `sourceOf(l)` of all `sources` in a row.
Value *pick(Emitter &emit, ArrayRef<Value *> sources, function_ref<unsigned(unsigned)> sourceOf) {
  Value *result = sources.front();
  for (unsigned next = 1; next < sources.size(); ++next) {
    SmallVector<int, kPartLanes> lanes;
    for (unsigned lane = 0; lane < kPartLanes; ++lane) {
      unsigned source = sourceOf(lane), index = source % kPartLanes;
      lanes.push_back(static_cast<int>(source / kPartLanes == next ? kPartLanes + index
                                       : next == 1                 ? index
                                                                   : lane));
    }
    result = emit.CreateShuffleVector(result, sources[next], lanes);
  }
  return result;
}

int64_t vectorBytesOf(const Type &element) {
  return element.getScalarSizeInBits() / 8 * int64_t{kPartLanes};
}

} // namespace

Term loadDense(GangValues &values, Term first, Type *element, int64_t stride) {
  Emitter &emit = values.emit;
  Type *type = values.vectorTypeOf(element);
  int64_t bytes = vectorBytesOf(*type), size = bytes / kPartLanes;
  // The last vector ends with the last lane's element, so that nothing past it is read.
  SmallVector<Value *> vectors;
  for (int64_t row = 0; row < stride; ++row)
    vectors.push_back(emit.CreateAlignedLoad(
        type, first.offset(row * bytes - (row + 1 == stride ? row * size : 0)), Align()));
  auto last = static_cast<unsigned>(stride - 1);
  return emit(pick(emit, vectors, [&](unsigned lane) {
    unsigned source = lane * stride;
    return source / kPartLanes == last ? source + last : source;
  }));
}

void storeDense(GangValues &values, Term first, ArrayRef<Value *> fields) {
  for (unsigned row = 0; row < fields.size(); ++row) {
    Value *mixed = pick(values.emit, fields, [&](unsigned lane) {
      unsigned place = row * kPartLanes + lane;
      return place % fields.size() * kPartLanes + place / fields.size();
    });
    values.emit.CreateAlignedStore(mixed, first.offset(row * vectorBytesOf(*mixed->getType())),
                                   Align());
  }
}

SmallVector<Value *> loadRows(GangValues &values, Type *element, unsigned length,
                              function_ref<Value *(unsigned)> addressOf) {
  Emitter &emit = values.emit;
  Type *type = values.vectorTypeOf(element);
  SmallVector<Value *> vectors;
  for (unsigned lane = 0; lane < kPartLanes;) {
    SmallVector<Value *> rows;
    while (rows.size() < kPartLanes / length)
      rows.push_back(emit.CreateAlignedLoad(FixedVectorType::get(type->getScalarType(), length),
                                            addressOf(lane++), Align()));
    vectors.push_back(rows.size() == 1 ? rows.front()
                                       : callHelper(emit, kVectorLiteral, type, rows));
  }
  // Each round sorts the elements by one more bit of their place in a row.
  for (unsigned round = 1; round < length; round *= 2) {
    SmallVector<Value *> sorted;
    for (const char *half : {"even_lanes", "odd_lanes"})
      for (unsigned pair = 0; pair < length; pair += 2)
        sorted.push_back(callHelper(emit, half, type, {vectors[pair], vectors[pair + 1]},
                                    Effects::None, {kPartLanes, elementNameOf(*element), ""}));
    vectors = sorted;
  }
  return vectors;
}

} // namespace cuport::block
