// Givens rotations. Their numbers lie on the host or on the device, as the pointer mode says.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

template <class T> void rotg(cublasHandle_t handle, T *a, T *b, Real<T> *c, T *s);
template <class T> void rotmg(cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1, T *param);
template <class T>
void rotm(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *param);

} // namespace cuport::blas
