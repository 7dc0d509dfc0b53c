// The libraries' numbers, vectors and matrices, as views of the device's memory.
#pragma once

#include "runtime/libraries/Calls.h"

#include <cuComplex.h>
#include <library_types.h>
#include <type_traits>

namespace cuport::libraries {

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

/// Writing to one is up to the routine: constness is not tracked.
struct AnyMatrix : Matrix<void> {
  AnyMatrix() : Matrix{} {}
  AnyMatrix(Matrix<const void> elements, cudaDataType type)
      : Matrix(elements.as<void>()), type(type) {}
  AnyMatrix(const Scratch<float> &floats) : Matrix(floats.as<void>()) {}

  cudaDataType type = CUDA_R_32F;
};

inline bool isNarrow(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

inline bool isFp8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

inline size_t bytesOf(cudaDataType type) {
  switch (type) {
  case CUDA_R_8I:
  case CUDA_R_8F_E4M3:
  case CUDA_R_8F_E5M2: return 1;
  case CUDA_R_16F:
  case CUDA_R_16BF: return 2;
  case CUDA_C_16F:
  case CUDA_C_16BF:
  case CUDA_R_32F:
  case CUDA_R_32I: return 4;
  case CUDA_R_64F:
  case CUDA_C_32F: return 8;
  case CUDA_C_64F: return 16;
  default: throw Refusal::NotSupported;
  }
}

/// Between float, half and bfloat16, and from 8-bit numbers. Each library has its own copy.
[[gnu::visibility("hidden")]] void convert(cudaStream_t stream, dim3 size, const AnyMatrix &from,
                                           const AnyMatrix &to);

} // namespace cuport::libraries
