// Sorts, and conversions between formats.
#pragma once

#include "runtime/cusparse/Operands.h"

namespace cuport::sparse {

inline void identity(Call &call, int n, int *order) { copyIndices(call, sizeFrom(n), {}, order); }

inline void cooToCsr(Call &call, const int *rows, int count, int m, int *offsets, int base) {
  compressRows(call, sizeFrom(m), sizeFrom(count), {rows, base}, {offsets, base});
}

inline void csrToCoo(Call &call, const int *offsets, int count, int m, int *rows, int base) {
  expandOffsets(call, sizeFrom(m), sizeFrom(count), {offsets, base}, {rows, base});
}

/// Sorts in place, and `order` with the entries.
inline void sortInPlace(Work &work, int count, Coordinates entries, int *order,
                        int longestRow = INT_MAX) {
  const Sorted sorted = sortEntries(work, count, entries, longestRow);
  copyIndices(work, count, sorted.rows, entries.rows);
  copyIndices(work, count, sorted.columns, entries.columns);
  if (!order) return;
  copyIndices(work, count, order, sorted.rows, sorted.order);
  copyIndices(work, count, sorted.rows, order);
}

inline void sortCoo(Call &call, int m, int n, int count, int *rows, int *columns, int *order) {
  require(m >= 0 && n >= 0);
  sortInPlace(call, sizeFrom(count), {rows, columns}, order);
}

inline void sortCompressed(Call &call, int m, int n, int count, cusparseMatDescr_t descr,
                           const int *offsets, int *indices, int *order) {
  cusparseMatDescr general{.base = deref(descr).base};
  const Sparse a = csr(m, n, count, &general, nullptr, offsets, indices);
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(call.stream, &capture));
  const bool mayWait = capture == cudaStreamCaptureStatusNone && count > 0;
  sortInPlace(call, count, coordinatesOf(call, a), order,
              mayWait ? findLongestRow(call, m, a.offsets) : INT_MAX);
}

/// Both are by rows; `to` gets values only if `from` has them.
inline void copyRows(Work &work, const Sparse &from, const Sparse &to) {
  copyIndices(work, from.rows + 1, from.offsets, to.offsets);
  copyIndices(work, from.count, from.indices, to.indices);
  if (from.values.start) move(work, from.count, from.values, to.values);
}

inline void csrToCsc(Call &call, int m, int n, int count, const void *values, const int *offsets,
                     const int *indices, void *newValues, int *newOffsets, int *newIndices,
                     cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base) {
  cusparseMatDescr descr{.base = base};
  Sparse from = csr(m, n, count, &descr, nullptr, offsets, indices),
         to = csr(n, m, count, &descr, nullptr, newOffsets, newIndices);
  if (action == CUSPARSE_ACTION_NUMERIC)
    from.values = {{values}, type}, to.values = {{newValues}, type};
  copyRows(call, byRows(call, from.transposed()), to);
}

inline void bsrToCsr(Call &call, Sparse blocks, cusparseDirection_t direction, int side,
                     const Sparse &to) {
  blocks.count = valueAt(call, blocks.offsets, blocks.rows);
  copyRows(call, byRows(call, bsr(blocks, direction, side)), to);
}

/// Entries in order, where those with equal coordinates count as one.
struct Distinct : Sorted {
  /// Waits for the stream.
  Distinct(Work &work, int all, Coordinates entries, int longestRow = INT_MAX)
      : Sorted(sortEntries(work, all, entries, longestRow)), all(all),
        ranks(rankEntries(work, all, *this)), count(valueAt(work, ranks, all)) {}

  /// Writes the offsets of `to` and any indices, and where each of its entries starts among the
  /// sorted ones.
  void writePattern(Work &work, const Sparse &to, Indices starts) const {
    int *ownRows = work.take<int>(count);
    compressRows(work, count, all, ranks, starts);
    copyIndices(work, count, rows, ownRows, starts);
    compressRows(work, to.rows, count, ownRows, to.offsets);
    if (to.indices.start) copyIndices(work, count, columns, to.indices, starts);
  }

  int all, *ranks, count;
};

/// Counts the entries of `a`, and writes the pattern of its blocks.
inline Distinct findBlocks(Work &work, Sparse &a, int side, Sparse &blocks) {
  require(side > 0);
  a.count = valueAt(work, a.offsets, a.rows);
  const Coordinates entries = coordinatesOf(work, a),
                    places{work.take<int>(a.count), work.take<int>(a.count)};
  copyIndices(work, a.count, entries.rows, places.rows, {}, side);
  copyIndices(work, a.count, entries.columns, places.columns, {}, side);
  const Distinct distinct(work, a.count, places);
  blocks.rows = a.rows / side + (a.rows % side > 0), blocks.columns = 0,
  blocks.count = distinct.count;
  distinct.writePattern(work, blocks, work.take<int>(distinct.count + 1));
  return distinct;
}

inline void countBlocks(Call &call, Sparse a, int side, Sparse blocks, int *total) {
  const Distinct distinct = findBlocks(call, a, side, blocks);
  deliverCount(call, distinct.ranks, distinct.all, total);
}

inline void csrToBsr(Call &call, Sparse a, cusparseDirection_t direction, int side, Sparse blocks) {
  const Distinct distinct = findBlocks(call, a, side, blocks);
  blocks = bsr(blocks, direction, side);
  move(call, blocks.count, {}, blocks.values);
  fillBlocks(call, a, coordinatesOf(call, a), distinct.order, distinct.ranks, blocks);
}

inline void requireAlike(const Sparse &sparse, const Dense &full) {
  require(sparse.rows == full.rows && sparse.columns == full.columns);
  require(sparse.values.type == full.values.type, Refusal::NotSupported);
}

inline void toDense(Call &call, const Sparse *from, const Dense *to) {
  requireAlike(deref(from), deref(to));
  const Dense stored =
      operand(to, to->order == CUSPARSE_ORDER_ROW ? CUSPARSE_OPERATION_TRANSPOSE
                                                  : CUSPARSE_OPERATION_NON_TRANSPOSE);
  move(call, dim3(stored.rows, stored.columns), {}, stored.values);
  moveEntries(call, from->count, coordinatesOf(call, *from), from->values, to->values, true);
}

/// The first call finds the size and the offsets, and the second `writes` the entries.
inline void fromDense(Call &call, const Dense *from, cusparseSpMatDescr_t to, bool writes) {
  requireAlike(deref(to), deref(from));
  if (to->format == CUSPARSE_FORMAT_BLOCKED_ELL) {
    if (writes)
      moveEntries(call, to->count, coordinatesOf(call, *to), to->values, from->values, false);
    return;
  }
  require(to->format == CUSPARSE_FORMAT_CSR || to->format == CUSPARSE_FORMAT_COO,
          Refusal::NotSupported);
  Sparse stored = to->isTransposed ? to->transposed() : *to;
  if (!writes) stored.values = {};
  int *offsets =
      findNonZeros(call, to->isTransposed ? transposed(from->values) : from->values, stored);
  if (to->format == CUSPARSE_FORMAT_CSR && to->offsets.start)
    copyIndices(call, stored.rows + 1, offsets, to->offsets);
  if (!writes) to->nonZeros = to->count = sizeFrom(valueAt(call, offsets, stored.rows));
}

inline void countNonZeros(Call &call, cusparseDirection_t direction, int m, int n,
                          cusparseMatDescr_t descr, AnyMatrix values, int lead, int *counts,
                          int *total) {
  require(unsigned(direction) <= 1);
  const Dense given = withLead(m, n, values, lead);
  const Dense own =
      operand(&given, direction == CUSPARSE_DIRECTION_ROW ? CUSPARSE_OPERATION_NON_TRANSPOSE
                                                          : CUSPARSE_OPERATION_TRANSPOSE);
  int *offsets =
      findNonZeros(call, own.values, csr(own.rows, own.columns, 0, descr, nullptr, nullptr));
  countEntries(call, own.rows, offsets, counts);
  deliverCount(call, offsets, own.rows, total);
}

} // namespace cuport::sparse
