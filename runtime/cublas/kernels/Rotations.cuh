#pragma once

#include "runtime/cublas/Rotations.h"
#include "runtime/cublas/kernels/Elements.cuh"

namespace cuport::blas {
namespace {

/// A modified rotation. Its flag says which elements of the matrix are implied: none (-1), a unit
/// diagonal (0), 1 above and -1 below the diagonal (1), or the identity (-2).
template <class T> struct Modified {
  T flag, h11, h21, h12, h22;

  CUPORT_NUMBERS Modified whole() const {
    return flag < 0 ? *this : flag == 0 ? Modified{-1, 1, h21, h12, 1} : Modified{-1, h11, -1, 1, h22};
  }
};

struct Givens {
  template <class T> __host__ __device__ void operator()(T &a, T &b, Real<T> &c, T &s) const {
    const Real<T> first = modulusOf(a), second = modulusOf(b), length = hypot(first, second);
    if constexpr (kIsComplex<T>) {
      const T phase = first == 0 ? T{1} : T{a.x / first, a.y / first};
      c = first == 0 ? 0 : first / length;
      s = first == 0 ? T{1} : phase * T{b.x / length, -b.y / length};
      a = first == 0 ? b : length * phase;
    } else {
      const T r = copysign(length, first > second ? a : b);
      c = length == 0 ? 1 : a / r;
      s = length == 0 ? 0 : b / r;
      a = length == 0 ? 0 : r;
      // This one number lets the rotation be made again.
      b = first > second || length == 0 ? s : c != 0 ? 1 / c : 1;
    }
  }
};

struct ModifiedGivens {
  template <class T> __host__ __device__ void operator()(T &d1, T &d2, T &x1, const T &y1, Modified<T> &out) const {
    const T p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 >= 0 && p2 == 0) return void(out.flag = -2);
    const bool keepsOrder = fabs(q1) > fabs(q2);
    Modified<T> h = keepsOrder ? Modified<T>{0, 1, -y1 / x1, p2 / p1, 1} : Modified<T>{1, p1 / p2, -1, 1, x1 / y1};
    const T u = keepsOrder ? 1 - h.h12 * h.h21 : 1 + h.h11 * h.h22;
    if (d1 < 0 || (keepsOrder ? !(u > 0) : q2 < 0)) {
      d1 = d2 = x1 = 0;
      return void(out = {-1});
    }
    const T first = (keepsOrder ? d1 : d2) / u, second = (keepsOrder ? d2 : d1) / u;
    d1 = first, d2 = second, x1 = (keepsOrder ? x1 : y1) * u;
    // The weights are kept between 2^-24 and 2^24.
    auto rescaling = [&](T &weight) {
      T factor = 1;
      while (weight != 0 && isfinite(weight) && (fabs(weight) <= T(0x1p-24) || fabs(weight) >= T(0x1p24))) {
        const T step = fabs(weight) < 1 ? T(0x1p-12) : T(0x1p12);
        weight /= step * step, factor *= step, h.flag = -1;
      }
      return factor;
    };
    const T upper = rescaling(d1), lower = rescaling(d2);
    x1 *= upper;
    out.flag = h.flag;
    if (h.flag != 0) out.h11 = h.h11 * upper, out.h22 = h.h22 * lower;
    if (h.flag != 1) out.h21 = h.h21 * lower, out.h12 = h.h12 * upper;
  }
};

template <class Work, class... Numbers> void whereTheyLie(cublasHandle_t handle, Work work, Numbers *...numbers) {
  require((numbers && ...));
  if (handle->pointerMode == CUBLAS_POINTER_MODE_HOST) return work(*numbers...);
  launch(1, 1, handle->stream, [=] __device__(Matrix<Numbers>... own) { work(*own.start...); }, Matrix<Numbers>{numbers}...);
}

} // namespace

template <class T> void rotg(cublasHandle_t handle, T *a, T *b, Real<T> *c, T *s) { whereTheyLie(handle, Givens(), a, b, c, s); }

template <class T> void rotmg(cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1, T *param) {
  whereTheyLie(handle, ModifiedGivens(), d1, d2, x1, y1, reinterpret_cast<Modified<T> *>(param));
}

template <class T> void rotm(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *param) {
  if (n <= 0) return;
  forEach(
      n, handle->stream,
      [] __device__(size_t i, unsigned, unsigned, Matrix<T> x, Matrix<T> y, Scalar<Modified<T>> rotation) {
        const Modified<T> h = valueOf(rotation).whole();
        if (h.flag == -2) return;
        const T first = at(x, i), second = at(y, i);
        at(x, i) = h.h11 * first + h.h12 * second;
        at(y, i) = h.h21 * first + h.h22 * second;
      },
      strided(x, n, incx), strided(y, n, incy), scalar(handle, reinterpret_cast<const Modified<T> *>(param)));
}

#define ROTATIONS(T, Complex) \
  template void rotg(cublasHandle_t, T *, T *, T *, T *); \
  template void rotg(cublasHandle_t, Complex *, Complex *, T *, Complex *); \
  template void rotmg(cublasHandle_t, T *, T *, T *, const T *, T *); \
  template void rotm(cublasHandle_t, int, T *, int, T *, int, const T *);
ROTATIONS(float, cuComplex)
ROTATIONS(double, cuDoubleComplex)

} // namespace cuport::blas
