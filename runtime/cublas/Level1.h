// Vectors.
#pragma once

#include "runtime/cublas/Operands.h"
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
  if (n <= 0 || isKnownZero(scalar(handle, alpha))) return;
  // Each term would have to be added to the one element.
  require(incy != 0 || n == 1, CUBLAS_STATUS_NOT_SUPPORTED);
  run(handle, clblast::Axpy<Native<T>>, n, scalar(handle, alpha), Vector(handle, x, n, incx),
      Vector(handle, y, n, incy));
}

template <class T> void copy(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy) {
  if (n > 0)
    run(handle, clblast::Copy<Native<T>>, n, Vector(handle, x, n, incx),
        Vector(handle, y, n, incy));
}

template <class T> void swap(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy) {
  if (n > 0)
    run(handle, clblast::Swap<Native<T>>, n, Vector(handle, x, n, incx),
        Vector(handle, y, n, incy));
}

template <class T> void scal(cublasHandle_t handle, int n, const T *alpha, T *x, int incx) {
  if (n > 0 && incx > 0)
    run(handle, clblast::Scal<Native<T>>, n, scalar(handle, alpha), Vector(handle, x, n, incx));
}

template <class T>
void scalByReal(cublasHandle_t handle, int n, const Real<T> *alpha, T *x, int incx) {
  if (n <= 0 || incx <= 0) return;
  for (Real<T> *parts : {&x->x, &x->y}) scal(handle, n, alpha, parts, 2 * incx);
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

template <class T, class Routine>
void dot(Routine routine, cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy,
         T *result) {
  deliver(handle, result, n <= 0, [&](T *place) {
    run(handle, routine, n, Array<T>{place, 1}, Vector(handle, x, n, incx),
        Vector(handle, y, n, incy));
  });
}

template <class T> void dotu(cublasHandle_t handle, auto... arguments) {
  if constexpr (kIsComplex<T>)
    dot(clblast::Dotu<Native<T>>, handle, arguments...);
  else
    dot(clblast::Dot<T>, handle, arguments...);
}

template <class T> void dotc(cublasHandle_t handle, auto... arguments) {
  dot(clblast::Dotc<Native<T>>, handle, arguments...);
}

} // namespace cuport::blas
