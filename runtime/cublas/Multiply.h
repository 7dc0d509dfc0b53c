// The general matrix product.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

/// `count` products of an m by k matrix with a k by n one.
struct ProductSize {
  int m, n, k, count = 1;
  /// Whether floats may be rounded to 11 bits, as tensor cores want.
  bool allowsTf32 = false;
};

/// c = alpha * a * b + beta * c, computed in T. Only `part` of c is touched. Either its
/// rows or its columns must have no gaps, unless it is a vector.
template <class T, class Stored>
void multiply(cudaStream_t stream, ProductSize size, Scalar<T> alpha, Matrix<const Stored> a,
              Matrix<const Stored> b, Scalar<T> beta, Matrix<T> c, Part part = Part::All);

} // namespace cuport::blas
