// What CLBlast lacks, or does otherwise than cuBLAS, as CUDA kernels.
#pragma once

#include "runtime/cublas/Handle.h"

#include <type_traits>

namespace cuport::blas {

template <class T> constexpr bool kIsComplex = std::is_class_v<T>;
template <class T>
using Real = std::conditional_t<sizeof(T) == (kIsComplex<T> ? 8 : 4), float, double>;

/// An alpha or beta: its value, or in device pointer mode its address.
template <class T> struct Scalar {
  T value{};
  const T *onDevice = nullptr;
};

/// Element `i` is at `start[i * step]`.
template <class T> struct Strided {
  T *start;
  long long step;
};

/// Element (i, j) is at `start[i * rowStep + j * columnStep]`.
template <class T> struct Matrix {
  T *start;
  long long rowStep;
  long long columnStep;
  bool isConjugated = false;
};

enum class Norm { SumOfMagnitudes, Euclidean };
enum class Part { All, Lower, Upper };

template <class T> struct Kernels {
  static void copy(cudaStream_t stream, int n, Strided<const T> from, Strided<T> to);
  /// c = alpha * a + beta * b. A matrix whose factor is zero is not read.
  static void add(cudaStream_t stream, int m, int n, Scalar<T> alpha, Matrix<const T> a,
                  Scalar<T> beta, Matrix<const T> b, Matrix<T> c);
  /// Scales part of a matrix by a number or by a real one; zero clears it. With `onlyIfZero`, any
  /// other factor leaves it alone.
  template <class Factor>
  static void scale(cudaStream_t stream, int m, int n, Scalar<Factor> factor, Matrix<T> c,
                    Part part, bool onlyIfZero);
  static void rotate(cudaStream_t stream, int n, Strided<T> x, Strided<T> y, Scalar<Real<T>> c,
                     Scalar<Real<T>> s);
  /// Neither overflows nor underflows on the way.
  static void norm(cudaStream_t stream, Norm kind, int n, Strided<const T> x, Real<T> *result);
  /// The first such element, counted from one.
  static void extreme(cudaStream_t stream, bool isLargest, int n, Strided<const T> x, int *result);
};

/// Copies between matrices of float, half and bfloat16.
void convert(cudaStream_t stream, int m, int n, const void *from, cudaDataType fromType,
             long long fromLead, void *to, cudaDataType toType, long long toLead);

enum class Activation { None, Relu, Gelu };

/// Adds `bias[i]`, if there is one, to each element of row `i`, and applies the activation.
void finishLayer(cudaStream_t stream, int m, int n, Matrix<float> d, const float *bias,
                 Activation activation);

} // namespace cuport::blas
