// Kernels that solve with a triangle, and that factorise a batch of small matrices.
#pragma once

#include "runtime/cublas/Views.h"

#include <climits>

namespace cuport::blas {

/// The part of a square matrix that is read.
struct Triangle {
  bool isLower;
  bool hasUnitDiagonal = false;
  /// How far from the diagonal it reaches.
  int band = INT_MAX;
};

template <class T> struct Solves {
  /// Replaces b, of `size`, by the x for which a * x = b.
  static void solve(cudaStream_t stream, dim3 size, Triangle triangle, Matrix<const T> a,
                    Matrix<T> b);
  /// a = p * l * u, in place. With no `pivots`, no rows are exchanged. `info` may be null too.
  /// `a` may be the piece of a larger matrix from row and column `first` on; the other two are that
  /// matrix's.
  static void factorLu(cudaStream_t stream, dim3 size, Matrix<T> a, int *pivots, int *info,
                       int first = 0);
  /// Makes the exchanges of rows that `pivots` lists from `first` on, or undoes them.
  static void exchange(cudaStream_t stream, dim3 size, const int *pivots, bool undoes, Matrix<T> b,
                       int first = 0);
  /// Householder's QR in place, as LAPACK stores it; `others` columns of c are reflected too.
  static void factorQr(cudaStream_t stream, dim3 size, Matrix<T> a, Matrix<T> tau, int others,
                       Matrix<T> c);
  /// Gives the place of the first zero on each diagonal, counted from one, or else zero.
  static void findZero(cudaStream_t stream, int n, int count, Matrix<const T> a, int *info);
};

/// Solves with LU factors, of which `solve` takes one triangle at a time.
template <class T>
void solveFactored(cudaStream_t stream, dim3 size, bool isTransposed, const int *pivots,
                   Matrix<T> b, auto solve) {
  if (pivots && !isTransposed) Solves<T>::exchange(stream, size, pivots, false, b);
  solve(Triangle{true, !isTransposed});
  solve(Triangle{false, isTransposed});
  if (pivots && isTransposed) Solves<T>::exchange(stream, size, pivots, true, b);
}

} // namespace cuport::blas
