#pragma once

#include "runtime/cublas/Solves.h"
#include "runtime/cublas/kernels/Elements.cuh"

namespace cuport::blas {
namespace {

unsigned threadsFor(long long elements) { return elements <= 64 ? 32 : libraries::kMostThreads; }

template <class T> __device__ void exchangeElements(T &first, T &second) {
  const T kept = first;
  first = second;
  second = kept;
}

} // namespace

template <class T> void Solves<T>::solve(cudaStream_t stream, dim3 size, Triangle triangle, Matrix<const T> a, Matrix<T> b) {
  // A block takes one column of b.
  const int n = size.x, band = std::min(triangle.band, n);
  launch(
      size.y * size.z, threadsFor(band), stream,
      [=] __device__(Matrix<const T> a, Matrix<T> b) {
        const unsigned column = blockIdx.x % size.y, batch = blockIdx.x / size.y;
        for (int step = 0; step < n; ++step) {
          const int j = triangle.isLower ? step : n - 1 - step, reach = min(band, n - 1 - step), first = triangle.isLower ? j + 1 : j - reach;
          const T x = triangle.hasUnitDiagonal ? at(b, j, column, batch) : at(b, j, column, batch) / read(a, j, j, batch);
          for (int i = first + threadIdx.x; i < first + reach; i += blockDim.x)
            at(b, i, column, batch) = at(b, i, column, batch) - read(a, i, j, batch) * x;
          __syncthreads();
          if (threadIdx.x == 0) at(b, j, column, batch) = x;
        }
      },
      a, b);
}

template <class T> void Solves<T>::factorLu(cudaStream_t stream, dim3 size, Matrix<T> a, int *pivots, int *info, int first) {
  const int m = size.x, n = size.y;
  launch(
      size.z, threadsFor(1LL * m * n / 4), stream,
      [=] __device__(Matrix<T> a, Matrix<int> pivots, Matrix<int> info) {
        const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
        T *own = &at(a, 0, 0, blockIdx.x);
        auto element = [&](int i, int j) -> T & { return own[i + j * a.columnStep]; };
        int firstZero = 0;
        for (int j = 0; j < min(m, n); ++j) {
          // Each warp finds the first of the largest elements.
          int chosen = j;
          Real<T> largest = magnitudeOf(element(j, j));
          auto consider = [&](int i, Real<T> magnitude) {
            if (magnitude > largest || (magnitude == largest && i < chosen)) chosen = i, largest = magnitude;
          };
          for (int i = j + 1 + lane; pivots.start && i < m; i += 32) consider(i, magnitudeOf(element(i, j)));
          for (int distance = 16; distance; distance /= 2) consider(__shfl_xor_sync(~0u, chosen, distance), __shfl_xor_sync(~0u, largest, distance));
          const T pivot = element(chosen, j);
          __syncthreads();
          if (pivots.start && threadIdx.x == 0) at(pivots, first + j, blockIdx.x) = first + chosen + 1;
          for (int l = threadIdx.x; chosen != j && l < n; l += blockDim.x) exchangeElements(element(j, l), element(chosen, l));
          __syncthreads();
          if (isZero(pivot) && !firstZero) firstZero = first + j + 1;
          for (int i = j + 1 + threadIdx.x; !isZero(pivot) && i < m; i += blockDim.x) element(i, j) = element(i, j) / pivot;
          __syncthreads();
          for (int l = j + 1 + warp; l < n; l += warps)
            for (int i = j + 1 + lane; i < m; i += 32) element(i, l) = element(i, l) - element(i, j) * element(j, l);
          __syncthreads();
        }
        if (info.start && threadIdx.x == 0 && (first == 0 || !info.start[blockIdx.x])) info.start[blockIdx.x] = firstZero;
      },
      a, Matrix<int>{pivots, 1, n}, Matrix<int>{info});
}

template <class T> void Solves<T>::exchange(cudaStream_t stream, dim3 size, const int *pivots, bool undoes, Matrix<T> b, int first) {
  const int n = size.x;
  forEach(
      dim3(size.y, size.z), stream,
      [=] __device__(size_t column, unsigned batch, unsigned, Matrix<const int> pivots, Matrix<T> b) {
        for (int step = first; step < n; ++step) {
          const int i = undoes ? n - 1 - (step - first) : step;
          exchangeElements(at(b, i, column, batch), at(b, at(pivots, i, batch) - 1, column, batch));
        }
      },
      Matrix<const int>{pivots, 1, n}, b);
}

template <class T> void Solves<T>::factorQr(cudaStream_t stream, dim3 size, Matrix<T> a, Matrix<T> tau, int others, Matrix<T> c) {
  const int m = size.x, n = size.y;
  launch(
      size.z, threadsFor(n + others), stream,
      [=] __device__(Matrix<T> a, Matrix<T> tau, Matrix<T> c) {
        for (int j = 0; j < min(m, n); ++j) {
          T *v = &at(a, 0, j, blockIdx.x);
          const T head = v[j];
          Real<T> rest = fabs(imaginaryOf(head));
          for (int i = j + 1; i < m; ++i) rest = hypot(rest, modulusOf(v[i]));
          const T diagonal = rest == 0 ? head : T{-copysign(hypot(realOf(head), rest), realOf(head))};
          const T weight = rest == 0 ? T{} : (diagonal - head) / diagonal;
          __syncthreads();
          for (int i = j + 1 + threadIdx.x; rest != 0 && i < m; i += blockDim.x) v[i] = v[i] / (head - diagonal);
          if (threadIdx.x == 0) v[j] = diagonal, at(tau, j, 0, blockIdx.x) = weight;
          __syncthreads();
          auto reflect = [&](T *x) {
            T sum = x[j];
            for (int i = j + 1; i < m; ++i) sum = multiplyAdd(conjugateIf(true, v[i]), x[i], sum);
            sum = conjugateIf(true, weight) * sum;
            x[j] = x[j] - sum;
            for (int i = j + 1; i < m; ++i) x[i] = x[i] - v[i] * sum;
          };
          for (int l = j + 1 + threadIdx.x; l < n + others; l += blockDim.x) reflect(l < n ? &at(a, 0, l, blockIdx.x) : &at(c, 0, l - n, blockIdx.x));
          __syncthreads();
        }
      },
      a, tau, c);
}

template <class T> void Solves<T>::findZero(cudaStream_t stream, int n, int count, Matrix<const T> a, int *info) {
  forEach(
      count, stream,
      [=] __device__(size_t batch, unsigned, unsigned, Matrix<const T> a, Matrix<int> info) {
        int place = 0;
        for (int j = n; j > 0; --j) place = isZero(at(a, j - 1, j - 1, batch)) ? j : place;
        info.start[batch] = place;
      },
      a, Matrix<int>{info});
}

CUPORT_FOR_NUMBER_TYPES(Solves)

} // namespace cuport::blas
