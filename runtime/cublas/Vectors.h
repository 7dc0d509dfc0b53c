// Kernels for what CLBlast lacks of level 1, or does otherwise than cuBLAS.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

enum class Norm { SumOfMagnitudes, Euclidean };

/// A result goes to the device's memory.
template <class T> struct Vectors {
  using R = Real<T>;

  static void rotate(cudaStream_t stream, int n, Matrix<T> x, Matrix<T> y, Scalar<R> c,
                     Scalar<T> s);
  /// Neither overflows nor underflows on the way.
  static void norm(cudaStream_t stream, Norm kind, int n, Matrix<const T> x, R *result);
  /// The first such element, counted from one.
  static void extreme(cudaStream_t stream, bool isLargest, int n, Matrix<const T> x, int *result);
};

} // namespace cuport::blas
