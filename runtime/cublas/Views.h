// cuBLAS's numbers, vectors and matrices, as views of the device's memory.
#pragma once

#include "runtime/cublas/Handle.h"

#include <algorithm>
#include <type_traits>

namespace cuport::blas {

template <class T>
constexpr bool kIsComplex = std::is_same_v<T, cuComplex> || std::is_same_v<T, cuDoubleComplex>;
template <class T>
using Real = std::conditional_t<std::is_same_v<T, cuComplex>, float,
                                std::conditional_t<kIsComplex<T>, double, T>>;

/// An alpha or beta: its value, or in device pointer mode its address.
template <class T> struct Scalar {
  T value{};
  const T *start = nullptr;
};

template <class T> Scalar<T> scalar(cublasHandle_t handle, const T *given) {
  require(given);
  return handle->pointerMode == CUBLAS_POINTER_MODE_HOST ? Scalar<T>{*given} : Scalar<T>{{}, given};
}

template <class T> bool isKnownZero(Scalar<T> number) {
  if constexpr (kIsComplex<T>)
    return !number.start && number.value.x == 0 && number.value.y == 0;
  else
    return !number.start && number.value == 0;
}

/// A batch of matrices, of which a vector is one column. Steps count elements.
template <class T> struct Matrix {
  T *start;
  long long rowStep = 1;
  long long columnStep = 0;
  long long batchStep = 0;
  bool isConjugated = false;

  Matrix from(long long row, long long column, long long batch = 0) const {
    return {start + row * rowStep + column * columnStep + batch * batchStep, rowStep, columnStep,
            batchStep, isConjugated};
  }
  Matrix transposed() const { return {start, columnStep, rowStep, batchStep, isConjugated}; }
  Matrix conjugated() const { return {start, rowStep, columnStep, batchStep, !isConjugated}; }
  template <class Other> Matrix<Other> as() const {
    return {static_cast<Other *>(const_cast<void *>(static_cast<const void *>(start))), rowStep,
            columnStep, batchStep, isConjugated};
  }
  template <class Other>
    requires(!std::is_const_v<T> && std::is_same_v<Other, const T>)
  operator Matrix<Other>() const {
    return as<Other>();
  }
};

/// A negative increment runs backwards from the far end.
template <class T> Matrix<T> strided(T *x, int n, int increment, long long stride = 0) {
  return {increment < 0 ? x - (n - 1LL) * increment : x, increment, 0, stride};
}

/// A stored matrix that is `rows` by `columns` once `trans` is applied.
template <class T>
Matrix<T> elementsOf(T *start, cublasOperation_t trans, int rows, int columns, int lead,
                     long long stride = 0) {
  require(trans == CUBLAS_OP_N || trans == CUBLAS_OP_T || trans == CUBLAS_OP_C);
  require(lead >= (trans == CUBLAS_OP_N ? rows : columns));
  return trans == CUBLAS_OP_N ? Matrix<T>{start, 1, lead, stride}
                              : Matrix<T>{start, lead, 1, stride, trans == CUBLAS_OP_C};
}

/// Matrices with no gaps, for the work issued while this object lives.
template <class T> struct Scratch : Matrix<T> {
  Scratch(cudaStream_t stream, long long rows, long long columns = 1, long long count = 1)
      : Matrix<T>{nullptr, 1, rows, rows * columns}, memory(rows * columns * count, stream) {
    this->start = memory.get();
  }
  Matrix<T> view() const { return *this; }

private:
  Temporary<T> memory;
};

enum class Part { All, Lower, Upper };

/// Whether there is nothing to do; a negative size is an error.
inline bool isEmpty(std::initializer_list<int> sizes) {
  require(std::min(sizes) >= 0);
  return std::min(sizes) == 0;
}

/// Has `compute` write one value on the device, and takes it to `result` as the pointer mode says.
template <class T, class Compute>
void deliver(cublasHandle_t handle, T *result, bool isZero, Compute compute) {
  require(result);
  const bool isOnHost = handle->pointerMode == CUBLAS_POINTER_MODE_HOST;
  const Temporary<T> copy(isOnHost ? 1 : 0, handle->stream);
  T *place = isOnHost ? copy.get() : result;
  if (isZero)
    check(cudaMemsetAsync(place, 0, sizeof(T), handle->stream));
  else
    compute(place);
  if (!isOnHost) return;
  check(cudaMemcpyAsync(result, place, sizeof(T), cudaMemcpyDefault, handle->stream));
  check(cudaStreamSynchronize(handle->stream));
}

inline bool isLeft(cublasSideMode_t side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT;
}

inline Part partOf(cublasFillMode_t fill) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER);
  return fill == CUBLAS_FILL_MODE_LOWER ? Part::Lower : Part::Upper;
}

} // namespace cuport::blas
