#include "runtime/cublas/kernels/Elements.cuh"
#include "runtime/cusolver/Kernels.h"

namespace cuport::blas {

template <class T> void Steps<T>::subtractProduct(cudaStream_t stream, ProductSize size, Matrix<const T> a, Matrix<const T> b, Matrix<T> c, Part part) {
  forEach(
      dim3(size.m, size.n), stream,
      [part, depth = size.k] __device__(int i, int j, unsigned, Matrix<const T> a, Matrix<const T> b, Matrix<T> c) {
        if (!isIn(part, i, j)) return;
        T sum{};
        for (int k = 0; k < depth; ++k) sum = multiplyAdd(read(a, i, k), read(b, k, j), sum);
        at(c, i, j) = at(c, i, j) - sum;
      },
      a, b, c);
}

template <class T> void Steps<T>::factorCholesky(cudaStream_t stream, int n, Matrix<T> a, int first, int *info) {
  // A thread takes a row.
  launch(
      1, kPanel, stream,
      [=] __device__(Matrix<T> a, Matrix<int> info) {
        const int i = threadIdx.x;
        for (int j = 0; j < n; ++j) {
          T rest{};
          if (i >= j && i < n) {
            rest = at(a, i, j);
            for (int k = 0; k < j; ++k) rest = rest - at(a, i, k) * conjugateIf(true, at(a, j, k));
          }
          const Real<T> square = __shfl_sync(~0u, realOf(rest), j), pivot = sqrt(square);
          if (!(square > 0)) {
            if (i == 0 && info.start && !*info.start) *info.start = first + j + 1;
            return;
          }
          if (i >= j && i < n) at(a, i, j) = i == j ? T{pivot} : rest / T{pivot};
          __syncthreads();
        }
      },
      a, Matrix<int>{info});
}

template <class T> void Steps<T>::reflect(cudaStream_t stream, dim3 size, int count, bool isInOrder, Matrix<const T> vectors, Matrix<const T> tau, Matrix<T> c) {
  if (!size.x || !size.y) return;
  // A warp takes a column, and a lane always the same rows of it.
  launch(
      size.y, 32, stream,
      [=, m = int(size.x)] __device__(Matrix<const T> vectors, Matrix<const T> tau, Matrix<T> c) {
        for (int step = 0; step < count; ++step) {
          const int j = isInOrder ? step : count - 1 - step, first = (j & -32) + threadIdx.x;
          auto v = [&](int i) { return i == j ? T{1} : read(vectors, i, j); };
          T sum{};
          for (int i = first; i < m; i += 32)
            if (i >= j) sum = multiplyAdd(conjugateIf(true, v(i)), at(c, i, blockIdx.x), sum);
          sum = read(tau, j) * sumOfLanes(sum);
          for (int i = first; i < m; i += 32)
            if (i >= j) at(c, i, blockIdx.x) = at(c, i, blockIdx.x) - v(i) * sum;
        }
      },
      vectors, tau, c);
}

CUPORT_FOR_NUMBER_TYPES(Steps)

} // namespace cuport::blas
