// What the kernels share: indices, types, and sums along rows.
#pragma once

#include "runtime/cusparse/Kernels.h"
#include "runtime/libraries/Numbers.cuh"

namespace cuport::sparse {

__device__ inline int get(Indices indices, int i) {
  return (indices.isWide ? int(static_cast<const long long *>(indices.start)[i]) : static_cast<const int *>(indices.start)[i]) - indices.base;
}
__device__ inline int getOrSelf(Indices indices, int i) { return indices.start ? get(indices, i) : i; }
__device__ inline void set(Indices indices, int i, int value) {
  if (indices.isWide) static_cast<long long *>(indices.start)[i] = value + indices.base;
  else static_cast<int *>(indices.start)[i] = value + indices.base;
}

/// The first number from `low` on for which `isBefore` fails, or else `high`.
template <class IsBefore> __device__ int bisect(int low, int high, IsBefore isBefore) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/// Calls `body(i, views...)` for each `i` below `count`.
template <class Body, class... Views> void forEachOf(Work &work, int count, Body body, Views... views) {
  forEach(count, work.stream, [=] __device__(int i, unsigned, unsigned, Views... own) { body(i, own...); }, views...);
}

/// Calls `body<T>()`.
template <class Body> void withType(cudaDataType type, Body body) {
  switch (type) {
  case CUDA_R_32F: return body.template operator()<float>();
  case CUDA_R_64F: return body.template operator()<double>();
  case CUDA_C_32F: return body.template operator()<cuComplex>();
  case CUDA_C_64F: return body.template operator()<cuDoubleComplex>();
  default: throw Refusal::NotSupported;
  }
}

/// Element `i` of a vector with no gaps.
template <class T> __device__ T element(Matrix<T> vector, int i) { return conjugateIf(vector.isConjugated, vector.start[i]); }

/// With a beta of zero, the result is not read.
template <class T> __device__ void blend(Scalar<T> alpha, T sum, Scalar<T> beta, T &result) {
  const T scaled = valueOf(alpha) * sum;
  result = isZero(valueOf(beta)) ? scaled : multiplyAdd(valueOf(beta), result, scaled);
}

/// How threads share rows: each row goes to a team of up to 32.
struct Teams {
  /// A GPU's threads take about `terms` each. A CPU gathers slowly, so one thread of a block does all short rows.
  Teams(const Work &work, double meanLength, int terms = 4, int gpuThreads = kMostThreads) : threads(gpuThreads) {
    if (work.isOnCpu) shift = meanLength < 96 ? 0 : 5, threads = 1 << shift;
    else
      while (shift < 5 && (3 * terms / 2) << shift <= meanLength) ++shift;
    rowsPerBlock = work.isOnCpu ? std::max(int(16384 / (meanLength + 4)), 1) : threads >> shift;
  }

  /// The blocks along x share the rows from `first` to `end`. Each lane of a team gives `part(row, lane, lanes)`, and one calls `finish(row, sum)`.
  template <class Part, class Finish> __device__ void sumRows(int first, int end, Part part, Finish finish) const {
    narrow(first, end);
    auto run = [&](int team, int teams, int lane, int lanes) {
      for (int base = first; base < end; base += teams) {
        decltype(part(0, 0, 0)) sum{};
        if (base + team < end) sum = part(base + team, lane, lanes);
        sum = sumOfLanes(sum, lanes);
        if (base + team < end && lane == 0) finish(base + team, sum);
      }
    };
    // On a CPU, lanes that are seen to be neighbours load whole vectors.
    if (blockDim.x == 32) run(0, 1, threadIdx.x, 32);
    else run(threadIdx.x >> shift, blockDim.x >> shift, threadIdx.x & ((1 << shift) - 1), 1 << shift);
  }

  /// The same with no sums: each lane calls `body(row, lane, lanes)`.
  template <class Body> __device__ void forRows(int first, int end, Body body) const {
    narrow(first, end);
    for (int row = first + (threadIdx.x >> shift); row < end; row += blockDim.x >> shift) body(row, threadIdx.x & ((1 << shift) - 1), 1 << shift);
  }

  /// To this block's rows.
  __device__ void narrow(int &first, int &end) const {
    if (gridDim.x > 1) first += blockIdx.x * rowsPerBlock, end = min(end, first + rowsPerBlock);
  }

  int shift = 0, threads, rowsPerBlock;
};

/// A lane's part of a row of a sparse matrix times the vector `x(column)`.
template <class T, class Vector> __device__ T rowTimes(Indices offsets, Indices indices, Matrix<T> values, int row, int lane, int lanes, Vector x) {
  T sum{};
  for (int entry = get(offsets, row) + lane, end = get(offsets, row + 1); entry < end; entry += lanes)
    sum = multiplyAdd(element(values, entry), x(get(indices, entry)), sum);
  return sum;
}

/// Calls `body(first, count)` for as many columns at a time as a grid has rows.
template <class Body> void inGrids(int columns, Body body) {
  constexpr int kMostRows = 65535;
  for (int first = 0; first < columns; first += kMostRows) body(first, std::min(columns - first, kMostRows));
}

} // namespace cuport::sparse
