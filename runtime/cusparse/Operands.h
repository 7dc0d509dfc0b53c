// A routine's arguments, in the forms and types that the kernels take.
#pragma once

#include "runtime/cusparse/Descriptors.h"

namespace cuport::sparse {

struct Call : Work {
  explicit Call(const cusparseContext &handle)
      : Work(handle.stream, handle.isOnCpu),
        hasScalarsOnHost(handle.pointerMode == CUSPARSE_POINTER_MODE_HOST) {}

  const bool hasScalarsOnHost;
};

/// No routine uses its workspace. But a null one asks for the size, so that is never zero.
inline void workspace(Call &, auto *...sizes) { ((sizes ? void(*sizes = 256) : void()), ...); }

inline void copyBytes(Work &work, void *to, const void *from, size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, work.stream));
}

/// Narrow numbers are computed as floats.
inline cudaDataType wideTypeOf(cudaDataType type) { return isNarrow(type) ? CUDA_R_32F : type; }

/// The matrix in the type of a computation, which is a copy unless it has that type.
inline AnyMatrix widened(Work &work, dim3 size, AnyMatrix given, cudaDataType type) {
  if (given.type == wideTypeOf(type)) return given;
  require(wideTypeOf(type) == CUDA_R_32F && (isNarrow(given.type) || given.type == CUDA_R_8I),
          Refusal::NotSupported);
  const AnyMatrix copy = work.take(CUDA_R_32F, static_cast<int>(size.x), static_cast<int>(size.y));
  convert(work.stream, size, given, copy);
  return copy;
}

inline Sparse widened(Work &work, Sparse given, cudaDataType type) {
  given.values = widened(work, given.count, given.values, type);
  return given;
}

inline AnyMatrix widened(Work &work, const Dense &given, cudaDataType type) {
  return widened(work, dim3(given.rows, given.columns), given.values, type);
}

/// Has `compute` update such a matrix, and narrows it again.
inline void update(Work &work, dim3 size, AnyMatrix result, cudaDataType type, auto compute) {
  require(result.type != CUDA_R_8I, Refusal::NotSupported);
  const AnyMatrix wide = widened(work, size, result, type);
  compute(wide);
  if (wide.type != result.type) convert(work.stream, size, wide, result);
}

inline Factor factorOf(Call &call, const void *given, cudaDataType type) {
  require(given);
  if (!isNarrow(type)) return {given, !call.hasScalarsOnHost};
  const AnyMatrix copy = call.take(type, 1);
  // A graph keeps the value of a fill, where it would read the source of a copy again.
  for (int i = 0; i < 2 && call.hasScalarsOnHost; ++i)
    check(cudaMemsetAsync(static_cast<char *>(copy.start) + i,
                          static_cast<const unsigned char *>(given)[i], 1, call.stream));
  return {widened(call, 1, call.hasScalarsOnHost ? copy : AnyMatrix({given}, type), type).start,
          true};
}

inline bool transposes(cusparseOperation_t op) {
  require(unsigned(op) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return op != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

/// One matrix of a batch, once `op` is applied. A lone matrix serves a whole batch.
inline Sparse operand(cusparseConstSpMatDescr_t given, cusparseOperation_t op = {}, int item = 0) {
  Sparse own = deref(given);
  item = given->batch > 1 ? item : 0;
  own.offsets = own.offsets.from(item * given->offsetStep);
  own.indices = own.indices.from(item * given->indexStep);
  own.values = after(own.values, item * own.values.batchStep);
  own.values.isConjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return transposes(op) ? own.transposed() : own;
}

inline Dense operand(const Dense *given, cusparseOperation_t op = {}, int item = 0) {
  AnyMatrix values =
      after(deref(given).values, deref(given).batch > 1 ? item * given->values.batchStep : 0);
  values.isConjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return transposes(op) ? Dense{given->columns, given->rows, transposed(values)}
                        : Dense{given->rows, given->columns, values};
}

/// The matrix as CSR, which is a sorted copy unless it is that already.
inline Sparse byRows(Work &work, const Sparse &given) {
  if (given.isByRows()) return given;
  const Sorted sorted = sortEntries(work, given.count, coordinatesOf(work, given));
  Sparse copy{
      CUSPARSE_FORMAT_CSR, given.rows, given.columns, given.count, work.take<int>(given.rows + 1),
      sorted.columns};
  compressRows(work, given.rows, given.count, sorted.rows, copy.offsets);
  if (!given.values.start) return copy;
  copy.values = work.take(given.values.type, given.count);
  copy.values.isConjugated = given.values.isConjugated;
  move(work, given.count, given.values, copy.values, sorted.order);
  return copy;
}

/// Waits for the stream.
inline int valueAt(Work &work, Indices numbers, int place) {
  int *copy = work.take<int>(1);
  copyIndices(work, 1, numbers.from(place), copy);
  return work.download(copy, 1)[0];
}

/// Gives a program the last of the offsets of `rows`.
inline void deliverCount(Call &call, const int *offsets, int rows, int *total) {
  deliver(call.stream, call.hasScalarsOnHost, total, sizeof(int),
          [&](void *place) { copyBytes(call, place, offsets + rows, sizeof(int)); });
}

// The routines whose names carry their type take arrays in place of descriptors.

inline AnyMatrix dense(std::nullptr_t) { return {}; }
inline AnyMatrix dense(const float *start) { return {{start}, CUDA_R_32F}; }
inline AnyMatrix dense(const double *start) { return {{start}, CUDA_R_64F}; }
inline AnyMatrix dense(const cuComplex *start) { return {{start}, CUDA_C_32F}; }
inline AnyMatrix dense(const cuDoubleComplex *start) { return {{start}, CUDA_C_64F}; }

inline Dense withLead(int rows, int columns, AnyMatrix values, int lead) {
  require(lead >= sizeFrom(rows));
  values.columnStep = lead;
  return {rows, sizeFrom(columns), values};
}

inline Sparse csr(int rows, int columns, int count, cusparseMatDescr_t descr, auto values,
                  const int *offsets, const int *indices = nullptr) {
  require(deref(descr).type == CUSPARSE_MATRIX_TYPE_GENERAL,
          CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return {CUSPARSE_FORMAT_CSR,    sizeFrom(rows),         sizeFrom(columns), sizeFrom(count),
          {offsets, descr->base}, {indices, descr->base}, dense(values)};
}

/// `blocks` has the arrays, and counts in blocks.
inline Sparse bsr(Sparse blocks, cusparseDirection_t direction, int side) {
  require(side > 0 && unsigned(direction) <= 1);
  for (int *size : {&blocks.rows, &blocks.columns, &blocks.count, &blocks.count})
    *size = sizeFrom(int64_t{*size} * side);
  blocks.format = CUSPARSE_FORMAT_BSR;
  blocks.height = blocks.width = side;
  blocks.hasBlocksByRows = direction == CUSPARSE_DIRECTION_ROW;
  return blocks;
}

} // namespace cuport::sparse
