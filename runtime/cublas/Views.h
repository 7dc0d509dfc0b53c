// cuBLAS's arguments, as views of the device's memory.
#pragma once

#include "runtime/cublas/Handle.h"
#include "runtime/libraries/Views.h"

#include <algorithm>

namespace cuport::blas {

template <class T> Scalar<T> scalar(cublasHandle_t handle, const T *given) {
  require(given);
  return handle->pointerMode == CUBLAS_POINTER_MODE_HOST ? Scalar<T>{*given} : Scalar<T>{{}, given};
}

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

enum class Part { All, Lower, Upper };

/// Whether there is nothing to do; a negative size is an error.
inline bool isEmpty(std::initializer_list<int> sizes) {
  require(std::min(sizes) >= 0);
  return std::min(sizes) == 0;
}

/// Has `compute` write one value on the device, and takes it to `result` as the pointer mode says.
template <class T, class Compute>
void deliver(cublasHandle_t handle, T *result, bool isZero, Compute compute) {
  libraries::deliver(handle->stream, handle->pointerMode == CUBLAS_POINTER_MODE_HOST, result,
                     sizeof(T), [&](void *place) {
                       if (isZero)
                         check(cudaMemsetAsync(place, 0, sizeof(T), handle->stream));
                       else
                         compute(static_cast<T *>(place));
                     });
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
