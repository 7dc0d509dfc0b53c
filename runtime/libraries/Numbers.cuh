// Arithmetic and element access that is the same for real and complex numbers.
#pragma once

#include "runtime/libraries/Elementwise.cuh"
#include "runtime/libraries/Views.h"

namespace cuport::libraries {

#define CUPORT_NUMBERS __host__ __device__ __forceinline__

template <class T> concept Complex = kIsComplex<T>;

template <Complex T> CUPORT_NUMBERS T operator+(T a, T b) { return {a.x + b.x, a.y + b.y}; }
template <Complex T> CUPORT_NUMBERS T operator-(T a, T b) { return {a.x - b.x, a.y - b.y}; }
template <Complex T> CUPORT_NUMBERS T operator*(T a, T b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
template <Complex T> CUPORT_NUMBERS T operator*(Real<T> a, T b) { return {a * b.x, a * b.y}; }
CUPORT_NUMBERS cuComplex operator/(cuComplex a, cuComplex b) { return cuCdivf(a, b); }
CUPORT_NUMBERS cuDoubleComplex operator/(cuDoubleComplex a, cuDoubleComplex b) { return cuCdiv(a, b); }

template <class T> CUPORT_NUMBERS T multiplyAdd(T a, T b, T sum) {
  if constexpr (kIsComplex<T>) return {fma(a.x, b.x, fma(-a.y, b.y, sum.x)), fma(a.x, b.y, fma(a.y, b.x, sum.y))};
  else return fma(a, b, sum);
}

template <class T> CUPORT_NUMBERS Real<T> realOf(T value) {
  if constexpr (kIsComplex<T>) return value.x; else return value;
}
template <class T> CUPORT_NUMBERS Real<T> imaginaryOf(T value) {
  if constexpr (kIsComplex<T>) return value.y; else return 0;
}
template <class T> CUPORT_NUMBERS T conjugateIf(bool conjugates, T value) {
  if constexpr (kIsComplex<T>) value.y = conjugates ? -value.y : value.y;
  return value;
}
template <class T> CUPORT_NUMBERS bool isZero(T value) { return realOf(value) == 0 && imaginaryOf(value) == 0; }
/// The size by which BLAS compares elements.
template <class T> CUPORT_NUMBERS Real<T> magnitudeOf(T value) { return fabs(realOf(value)) + fabs(imaginaryOf(value)); }

template <class T> CUPORT_NUMBERS Real<T> modulusOf(T value) {
  if constexpr (kIsComplex<T>) return hypot(value.x, value.y); else return fabs(value);
}

/// Gives each of a group of `lanes` the sum over it. The whole warp calls this.
template <class T> __device__ T sumOfLanes(T sum, int lanes = 32) {
  for (int distance = lanes / 2; distance; distance /= 2) {
    if constexpr (kIsComplex<T>) sum = sum + T{__shfl_xor_sync(~0u, sum.x, distance), __shfl_xor_sync(~0u, sum.y, distance)};
    else sum += __shfl_xor_sync(~0u, sum, distance);
  }
  return sum;
}

template <class T> CUPORT_NUMBERS T valueOf(Scalar<T> scalar) { return scalar.start ? *scalar.start : scalar.value; }

template <class T> CUPORT_NUMBERS T &at(Matrix<T> matrix, long long i, long long j = 0, long long batch = 0) {
  return matrix.start[i * matrix.rowStep + j * matrix.columnStep + batch * matrix.batchStep];
}
template <class T> CUPORT_NUMBERS std::remove_const_t<T> read(Matrix<T> matrix, long long i, long long j = 0, long long batch = 0) {
  return conjugateIf(matrix.isConjugated, at(matrix, i, j, batch));
}

} // namespace cuport::libraries
