// Products and sums of two sparse matrices.
#pragma once

#include "runtime/cusparse/kernels/Rows.cuh"

namespace cuport::sparse {
namespace {

/// Calls `visit(column, entry of a or -1, entry of b or -1)` for the columns that either has in a row.
template <class Visit> __device__ void mergeRow(int row, Indices offsetsA, Indices indicesA, Indices offsetsB, Indices indicesB, Visit visit) {
  const int endA = get(offsetsA, row + 1), endB = get(offsetsB, row + 1);
  for (int a = get(offsetsA, row), b = get(offsetsB, row); a < endA || b < endB;) {
    const int columnA = a < endA ? get(indicesA, a) : kNowhere, columnB = b < endB ? get(indicesB, b) : kNowhere;
    visit(min(columnA, columnB), columnA <= columnB ? a : -1, columnB <= columnA ? b : -1);
    a += columnA <= columnB, b += columnB <= columnA;
  }
}

} // namespace

int *countTerms(Work &work, const Sparse &a, const Sparse &b) {
  int *lengths = work.take<int>(b.rows), *firsts = work.take<int>(a.count + 1);
  countEntries(work, b.rows, b.offsets, lengths);
  copyIndices(work, a.count, lengths, firsts, a.indices);
  accumulate(work, a.count, firsts);
  return firsts;
}

void pairTerms(Work &work, int count, const int *firstTerms, Indices left, const Sparse &a, const Sparse &b, Indices right) {
  forEachOf(
      work, count,
      [] __device__(int term, Indices firsts, Indices left, Indices columns, Indices offsets, Indices right) {
        const int entry = get(left, term);
        set(right, term, get(offsets, get(columns, entry)) + (term - get(firsts, entry)));
      },
      Indices(firstTerms), left, a.indices, b.offsets, right);
}

void sumTerms(Work &work, int count, Indices starts, Indices left, Indices right, Factor alpha, AnyMatrix a, AnyMatrix b, Factor beta, AnyMatrix c) {
  withType(c.type, [&]<class T>() {
    forEachOf(
        work, count,
        [] __device__(int entry, Indices starts, Indices left, Indices right, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
          T sum{};
          for (int term = get(starts, entry), end = get(starts, entry + 1); term < end; ++term)
            sum = multiplyAdd(a.start[get(left, term)], b.start[get(right, term)], sum);
          blend(alpha, sum, beta, c.start[entry]);
        },
        starts, left, right, alpha.as<T>(), a.as<T>(), b.as<T>(), beta.as<T>(), c.as<T>());
  });
}

int *countUnion(Work &work, const Sparse &a, const Sparse &b) {
  int *offsets = work.take<int>(a.rows + 1);
  forEachOf(
      work, a.rows,
      [] __device__(int row, Indices offsetsA, Indices indicesA, Indices offsetsB, Indices indicesB, Indices counts) {
        int count = 0;
        mergeRow(row, offsetsA, indicesA, offsetsB, indicesB, [&](int, int, int) { ++count; });
        set(counts, row, count);
      },
      a.offsets, a.indices, b.offsets, b.indices, Indices(offsets));
  accumulate(work, a.rows, offsets);
  return offsets;
}

void addRows(Work &work, Factor alpha, const Sparse &a, Factor beta, const Sparse &b, const Sparse &c) {
  withType(c.values.type, [&]<class T>() {
    forEachOf(
        work, a.rows,
        [] __device__(int row, Scalar<T> alpha, Indices offsetsA, Indices indicesA, Matrix<T> a, Scalar<T> beta, Indices offsetsB, Indices indicesB,
                      Matrix<T> b, Indices offsets, Indices indices, Matrix<T> c) {
          int place = get(offsets, row);
          mergeRow(row, offsetsA, indicesA, offsetsB, indicesB, [&](int column, int left, int right) {
            const T first = left < 0 ? T{} : valueOf(alpha) * a.start[left];
            c.start[place] = right < 0 ? first : multiplyAdd(valueOf(beta), b.start[right], first);
            set(indices, place++, column);
          });
        },
        alpha.as<T>(), a.offsets, a.indices, a.values.as<T>(), beta.as<T>(), b.offsets, b.indices, b.values.as<T>(), c.offsets, c.indices, c.values.as<T>());
  });
}

} // namespace cuport::sparse
