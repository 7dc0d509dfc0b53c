// Products of sparse and dense operands.
#pragma once

#include "runtime/cusparse/kernels/Rows.cuh"

namespace cuport::sparse {
namespace {

/// The matrix with no gaps in its columns, which is a copy if it has some.
AnyMatrix inColumns(Work &work, int rows, int columns, AnyMatrix given) {
  if (given.rowStep == 1) return given;
  AnyMatrix copy = work.take(given.type, rows, columns);
  copy.isConjugated = given.isConjugated;
  move(work, dim3(rows, columns), given, copy);
  return copy;
}

template <class T> __device__ void addAtomically(T *sum, T term) {
  if constexpr (kIsComplex<T>) atomicAdd(&sum->x, term.x), atomicAdd(&sum->y, term.y);
  else atomicAdd(sum, term);
}

} // namespace

void multiplyRows(Work &work, int columns, Factor alpha, const Sparse &a, AnyMatrix b, Factor beta, AnyMatrix c) {
  if (!a.rows || !columns) return;
  withType(c.type, [&]<class T>() {
    if (columns < 12) {
      const Teams teams(work, 1.0 * a.count / a.rows);
      return launch(
          dim3(partsOf(a.rows, teams.rowsPerBlock), columns), teams.threads, work.stream,
          [teams, rows = a.rows] __device__(Scalar<T> alpha, Indices offsets, Indices indices, Matrix<T> values, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
            b.start += blockIdx.y * b.columnStep;
            teams.sumRows(
                0, rows, [&](int row, int lane, int lanes) { return rowTimes(offsets, indices, values, row, lane, lanes, [&](int k) { return element(b, k); }); },
                [&](int row, T sum) { blend(alpha, sum, beta, at(c, row, blockIdx.y)); });
          },
          alpha.as<T>(), a.offsets, a.indices, a.values.as<T>(), inColumns(work, a.columns, columns, b).as<T>(), beta.as<T>(), c.as<T>());
    }
    // Neighbouring threads share a row of a, and read along the rows of b.
    forEach(
        dim3(columns, a.rows), work.stream,
        [] __device__(int j, int row, unsigned, Scalar<T> alpha, Indices offsets, Indices indices, Matrix<T> values, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
          T sum{};
          for (int entry = get(offsets, row), end = get(offsets, row + 1); entry < end; ++entry)
            sum = multiplyAdd(element(values, entry), conjugateIf(b.isConjugated, (b.start + get(indices, entry) * b.columnStep)[j]), sum);
          blend(alpha, sum, beta, at(c, row, j));
        },
        alpha.as<T>(), a.offsets, a.indices, a.values.as<T>(), inColumns(work, columns, a.columns, transposed(b)).as<T>(), beta.as<T>(), c.as<T>());
  });
}

void multiplyEntries(Work &work, Factor alpha, const Sparse &a, AnyMatrix x, Factor beta, AnyMatrix y) {
  const Coordinates entries = coordinatesOf(work, a);
  withType(y.type, [&]<class T>() {
    forEachOf(
        work, a.rows, [] __device__(int i, Scalar<T> beta, Matrix<T> y) { y.start[i] = isZero(valueOf(beta)) ? T{} : valueOf(beta) * y.start[i]; },
        beta.as<T>(), y.as<T>());
    // A thread sums neighbouring entries for as long as they are of one row. On a CPU, atomics cost more than other cores give.
    const int share = work.isOnCpu ? a.count : 4, threads = work.isOnCpu ? 1 : kMostThreads;
    if (!a.count) return;
    launch(
        partsOf(partsOf(a.count, share), threads), threads, work.stream,
        [share, count = a.count] __device__(Scalar<T> alpha, Indices rows, Indices columns, Matrix<T> values, Matrix<T> x, Matrix<T> y) {
          T sum{};
          for (int entry = (blockIdx.x * blockDim.x + threadIdx.x) * share, end = min(entry + share, count); entry < end; ++entry) {
            const int row = get(rows, entry);
            if (row == kNowhere) continue;
            sum = x.start ? multiplyAdd(element(values, entry), x.start[get(columns, entry)], sum) : sum + element(values, entry);
            if (entry + 1 < end && get(rows, entry + 1) == row) continue;
            if (blockDim.x == 1) y.start[row] = multiplyAdd(valueOf(alpha), sum, y.start[row]);
            else addAtomically(y.start + row, valueOf(alpha) * sum);
            sum = {};
          }
        },
        alpha.as<T>(), entries.rows, entries.columns, a.values.as<T>(), x.as<T>(), y.as<T>());
  });
}

void sampleProduct(Work &work, int depth, Factor alpha, AnyMatrix a, AnyMatrix b, Factor beta, const Sparse &c) {
  if (!c.count) return;
  const Coordinates entries = coordinatesOf(work, c);
  const Teams teams(work, depth, 16);
  withType(a.type, [&]<class T>() {
    launch(
        partsOf(c.count, teams.rowsPerBlock), teams.threads, work.stream,
        [teams, depth, count = c.count] __device__(Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Indices rows, Indices columns, Matrix<T> c) {
          auto part = [&](int entry, int lane, int lanes) {
            const T *left = a.start + get(rows, entry) * a.columnStep, *right = b.start + get(columns, entry) * b.columnStep;
            T sum{};
            for (int k = lane; k < depth; k += lanes) sum = multiplyAdd(conjugateIf(a.isConjugated, left[k]), conjugateIf(b.isConjugated, right[k]), sum);
            return sum;
          };
          teams.sumRows(0, count, part, [&](int entry, T sum) { blend(alpha, sum, beta, c.start[entry]); });
        },
        alpha.as<T>(), inColumns(work, depth, c.rows, transposed(a)).as<T>(), inColumns(work, depth, c.columns, b).as<T>(), beta.as<T>(), entries.rows,
        entries.columns, c.values.as<T>());
  });
}

void sumProducts(Work &work, int count, AnyMatrix x, Indices places, AnyMatrix y, void *result) {
  const int parts = std::max<int>(partsOf(count, 64), 1);
  const AnyMatrix sums = parts > 1 ? work.take(x.type, parts) : AnyMatrix({result}, x.type);
  withType(x.type, [&]<class T>() {
    forEachOf(
        work, parts,
        [=] __device__(int part, Matrix<T> x, Indices places, Matrix<T> y, Matrix<T> sums) {
          T sum{};
          for (int i = part; i < count; i += parts) sum = y.start ? multiplyAdd(element(x, i), y.start[get(places, i)], sum) : sum + x.start[i];
          sums.start[part] = sum;
        },
        x.as<T>(), places, y.as<T>(), sums.as<T>());
  });
  if (parts > 1) sumProducts(work, parts, sums, {}, {}, result);
}

} // namespace cuport::sparse
