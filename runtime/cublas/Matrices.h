// Kernels that treat each element of a matrix alone.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

template <class T> struct Matrices {
  static void copy(cudaStream_t stream, dim3 size, Matrix<const T> from, Matrix<T> to,
                   Part part = Part::All);
  /// c = alpha * a + beta * b. A matrix whose factor is zero is not read, and one with no start
  /// holds ones.
  static void add(cudaStream_t stream, int m, int n, Scalar<T> alpha, Matrix<const T> a,
                  Scalar<T> beta, Matrix<const T> b, Matrix<T> c);
  /// For matrices with no gaps, and no more columns than rows.
  static void makeIdentity(cudaStream_t stream, dim3 size, T *start) {
    const long long elements = 1LL * size.x * size.y;
    check(cudaMemsetAsync(start, 0, sizeof(T) * elements * size.z, stream));
    // The diagonals, as the columns of a matrix.
    add(stream, size.y, size.z, {T{1}}, {}, {}, {}, {start, size.x + 1LL, elements});
  }
  static void multiplyElements(cudaStream_t stream, int m, int n, Matrix<const T> a,
                               Matrix<const T> b, Matrix<T> c);
  /// Scales part of a matrix by a number or by a real one; zero clears it. With `onlyIfZero`, any
  /// other factor leaves it alone.
  template <class Factor>
  static void scale(cudaStream_t stream, int m, int n, Scalar<Factor> factor, Matrix<T> c,
                    Part part, bool onlyIfZero);
  /// Copies a triangle into its packed form, or out of it.
  static void repack(cudaStream_t stream, int n, Part part, bool packs, Matrix<T> full, T *packed);
};

/// Copies elements of `bytes` from the matrices in a list on the device to a batch, or back.
/// `listed` has their steps, and no start.
void copyListed(cudaStream_t stream, dim3 size, size_t bytes, void *const *list,
                Matrix<void> listed, Matrix<void> batch, bool toList);

} // namespace cuport::blas
