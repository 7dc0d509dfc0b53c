// The small steps of the factorisations that cuBLAS has no kernel for.
#pragma once

#include "runtime/cublas/Multiply.h"

namespace cuport::blas {

/// The side of the pieces that one block factorises.
constexpr int kPanel = 32;

template <class T> struct Steps {
  /// c -= a * b, in part of c.
  static void subtractProduct(cudaStream_t stream, ProductSize size, Matrix<const T> a,
                              Matrix<const T> b, Matrix<T> c, Part part);
  /// Replaces the lower triangle of a panel by its Cholesky factor. It starts at row `first` of a
  /// matrix, and `info` gets the number of that matrix's first pivot that is not positive.
  static void factorCholesky(cudaStream_t stream, int n, Matrix<T> a, int first, int *info);
  /// Applies to c, of `size`, the first `count` reflections that geqrf stored: in order, or from
  /// the last.
  static void reflect(cudaStream_t stream, dim3 size, int count, bool isInOrder,
                      Matrix<const T> vectors, Matrix<const T> tau, Matrix<T> c);
};

} // namespace cuport::blas
