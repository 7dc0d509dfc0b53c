// The general matrix product.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

/// `count` products of an m by k matrix with a k by n one.
struct ProductSize {
  int m, n, k, count = 1;
};

/// c = alpha * a * b + beta * c, through CLBlast. Each matrix has no gaps in its rows or in its
/// columns, and one that is conjugated lies the other way than c.
template <class T>
void multiply(cublasHandle_t handle, ProductSize size, Scalar<T> alpha, Matrix<const T> a,
              Matrix<const T> b, Scalar<T> beta, Matrix<T> c);

} // namespace cuport::blas
