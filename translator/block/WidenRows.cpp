#include "translator/block/WidenRows.h"

#include "translator/support/HelperCalls.h"

#include <llvm/Analysis/VectorUtils.h>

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

/// Transposes each square of as many lanes as there are vectors. No lane leaves its square, which
/// makes each step one instruction.
SmallVector<Value *> transposed(Emitter &emit, SmallVector<Value *> vectors) {
  unsigned length = vectors.size(), half = length / 2;
  for (unsigned round = 1; round < length; round *= 2) {
    SmallVector<Value *> mixed;
    for (unsigned next = 0; next < length; ++next) {
      SmallVector<int, kPartLanes> lanes;
      for (unsigned lane = 0; lane < kPartLanes; ++lane)
        lanes.push_back(static_cast<int>(lane % 2 * kPartLanes + lane / length * length +
                                         next % 2 * half + lane % length / 2));
      mixed.push_back(emit.CreateShuffleVector(vectors[next / 2], vectors[next / 2 + half], lanes));
    }
    vectors = mixed;
  }
  return vectors;
}

/// Each lane's fields, as a short vector.
SmallVector<Value *> rowsOf(Emitter &emit, ArrayRef<Value *> fields) {
  SmallVector<Value *> vectors = transposed(emit, to_vector(fields)), rows;
  unsigned length = fields.size();
  for (unsigned lane = 0; lane < kPartLanes; ++lane)
    rows.push_back(emit.CreateShuffleVector(
        vectors[lane % length], createSequentialMask(lane / length * length, length, 0)));
  return rows;
}

int64_t vectorBytesOf(const Type &element) {
  return element.getScalarSizeInBits() / 8 * int64_t{kPartLanes};
}

} // namespace

SmallVector<Value *> loadDense(GangValues &values, Term first, Type *element, unsigned stride,
                               unsigned fields) {
  Emitter &emit = values.emit;
  Type *type = values.vectorTypeOf(element);
  int64_t bytes = vectorBytesOf(*type), size = bytes / kPartLanes;
  // The last vector ends with the last lane's last field, so that nothing past it is read.
  unsigned last = stride - 1, unread = stride - fields;
  SmallVector<Value *> vectors, picked;
  for (unsigned row = 0; row < stride; ++row)
    vectors.push_back(emit.CreateAlignedLoad(
        type, first.offset(row * bytes - (row == last ? unread * size : 0)), Align()));
  for (unsigned field = 0; field < fields; ++field)
    picked.push_back(pick(emit, vectors, [&](unsigned lane) {
      unsigned source = lane * stride + field;
      return source / kPartLanes == last ? source + unread : source;
    }));
  return picked;
}

SmallVector<Value *> interleaved(GangValues &values, ArrayRef<Value *> fields) {
  SmallVector<Value *> vectors;
  for (unsigned row = 0; row < fields.size(); ++row)
    vectors.push_back(pick(values.emit, fields, [&](unsigned lane) {
      unsigned place = row * kPartLanes + lane;
      return place % fields.size() * kPartLanes + place / fields.size();
    }));
  return vectors;
}

SmallVector<Value *> loadRows(GangValues &values, Type *element, unsigned length,
                              function_ref<Value *(unsigned)> addressOf) {
  Emitter &emit = values.emit;
  Type *type = values.vectorTypeOf(element);
  // Whole rows come first, since rows that lie a power of two apart push each other out of a cache.
  SmallVector<Value *> rows, fields;
  for (unsigned lane = 0; lane < kPartLanes; ++lane)
    rows.push_back(emit.CreateAlignedLoad(FixedVectorType::get(type->getScalarType(), length),
                                          addressOf(lane), Align()));
  unsigned side = std::min<unsigned>(length, kRowBytes * 8 / type->getScalarSizeInBits());
  for (unsigned start = 0; start < length; start += side) {
    SmallVector<Value *> vectors;
    for (unsigned first = 0; first < side; ++first) {
      SmallVector<Value *> pieces;
      for (unsigned lane = first; lane < kPartLanes; lane += side)
        pieces.push_back(
            emit.CreateShuffleVector(rows[lane], createSequentialMask(start, side, 0)));
      vectors.push_back(pieces.size() == 1 ? pieces.front()
                                           : callHelper(emit, kVectorLiteral, type, pieces));
    }
    append_range(fields, transposed(emit, vectors));
  }
  return fields;
}

void storeRows(GangValues &values, ArrayRef<Value *> fields,
               function_ref<Value *(unsigned)> addressOf) {
  for (auto [lane, row] : enumerate(rowsOf(values.emit, fields)))
    values.emit.CreateAlignedStore(row, addressOf(lane), Align());
}

SmallVector<Value *> joinedRows(GangValues &values, ArrayRef<Value *> fields) {
  SmallVector<Value *> rows = rowsOf(values.emit, fields), vectors;
  size_t count = kPartLanes / fields.size();
  for (size_t first = 0; first < kPartLanes; first += count)
    vectors.push_back(callHelper(values.emit, kVectorLiteral, fields.front()->getType(),
                                 ArrayRef(rows).slice(first, count)));
  return vectors;
}

} // namespace cuport::block
