// Vectors.
#pragma once

#include "runtime/cublas/Matrices.h"
#include "runtime/cublas/Rotations.h"
#include "runtime/cublas/Vectors.h"

namespace cuport::blas {

template <class T> void iamax(cublasHandle_t handle, int n, const T *x, int incx, int *result) {
  deliver(handle, result, n <= 0 || incx <= 0,
          [&](int *place) { Vectors<T>::extreme(handle->stream, true, n, {x, incx}, place); });
}

template <class T> void iamin(cublasHandle_t handle, int n, const T *x, int incx, int *result) {
  deliver(handle, result, n <= 0 || incx <= 0,
          [&](int *place) { Vectors<T>::extreme(handle->stream, false, n, {x, incx}, place); });
}

template <class T> void nrm2(cublasHandle_t handle, int n, const T *x, int incx, Real<T> *result) {
  deliver(handle, result, n <= 0 || incx <= 0, [&](Real<T> *place) {
    Vectors<T>::norm(handle->stream, Norm::Euclidean, n, {x, incx}, place);
  });
}

template <class T> void asum(cublasHandle_t handle, int n, const T *x, int incx, Real<T> *result) {
  deliver(handle, result, n <= 0 || incx <= 0, [&](Real<T> *place) {
    Vectors<T>::norm(handle->stream, Norm::SumOfMagnitudes, n, {x, incx}, place);
  });
}

template <class T>
void axpy(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int incy) {
  if (n <= 0) return;
  // Each term would have to be added to the one element.
  require(incy != 0 || n == 1, CUBLAS_STATUS_NOT_SUPPORTED);
  Vectors<T>::axpy(handle->stream, n, scalar(handle, alpha), strided(x, n, incx),
                   strided(y, n, incy));
}

template <class T> void copy(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy) {
  if (n > 0) Matrices<T>::copy(handle->stream, n, strided(x, n, incx), strided(y, n, incy));
}

template <class T> void swap(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy) {
  if (n > 0) Vectors<T>::swap(handle->stream, n, strided(x, n, incx), strided(y, n, incy));
}

template <class T> void scal(cublasHandle_t handle, int n, const T *alpha, T *x, int incx) {
  if (n > 0 && incx > 0) Vectors<T>::scale(handle->stream, n, scalar(handle, alpha), {x, incx});
}

template <class T>
void scalByReal(cublasHandle_t handle, int n, const Real<T> *alpha, T *x, int incx) {
  if (n <= 0 || incx <= 0) return;
  auto scale = [&](unsigned count, Matrix<Real<T>> parts) {
    Vectors<Real<T>>::scale(handle->stream, count, scalar(handle, alpha), parts);
  };
  if (incx == 1) return scale(2U * n, {&x->x});
  for (Real<T> *first : {&x->x, &x->y}) scale(n, {first, 2LL * incx});
}

template <class T>
void rot(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const Real<T> *c,
         const T *s) {
  if (n > 0)
    Vectors<T>::rotate(handle->stream, n, strided(x, n, incx), strided(y, n, incy),
                       scalar(handle, c), scalar(handle, s));
}

/// A real rotation turns the real and the imaginary parts apart.
template <class T>
void rotByReal(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const Real<T> *c,
               const Real<T> *s) {
  if (n <= 0) return;
  rot(handle, n, &x->x, 2 * incx, &y->x, 2 * incy, c, s);
  rot(handle, n, &x->y, 2 * incx, &y->y, 2 * incy, c, s);
}

template <class T>
void dotu(cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result,
          bool conjugates = false) {
  deliver(handle, result, n <= 0, [&](T *place) {
    const Matrix<const T> first = strided(x, n, incx);
    Vectors<T>::dot(handle->stream, n, conjugates ? first.conjugated() : first, strided(y, n, incy),
                    place);
  });
}

template <class T> void dotc(cublasHandle_t handle, auto... arguments) {
  dotu<T>(handle, arguments..., true);
}

} // namespace cuport::blas
