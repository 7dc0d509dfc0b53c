// Kernels for matrices whose type is told at run time.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

/// Writing to one is up to the routine: constness is not tracked.
struct AnyMatrix : Matrix<void> {
  AnyMatrix() : Matrix{} {}
  AnyMatrix(Matrix<const void> elements, cudaDataType type)
      : Matrix(elements.as<void>()), type(type) {}
  AnyMatrix(const Scratch<float> &floats) : Matrix(floats.as<void>()) {}

  cudaDataType type = CUDA_R_32F;
};

inline bool isNarrow(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

/// The matrices below hold float, half or bfloat16; one that is only read may hold 8-bit integers.
void convert(cudaStream_t stream, dim3 size, const AnyMatrix &from, const AnyMatrix &to);

/// c = alpha * sums + beta * c, where the sums are whole numbers.
void addIntegers(cudaStream_t stream, dim3 size, Scalar<int> alpha, Matrix<const float> sums,
                 Scalar<int> beta, Matrix<int> c);

/// Adds up the columns of each matrix into a vector.
void sumColumns(cudaStream_t stream, dim3 size, const AnyMatrix &from, const AnyMatrix &sums);

enum class Activation { None, Relu, Gelu, GeluSlope };

/// to = activation(from + bias), with a bias if it has a start. If `inputs` has one, it gets the
/// activation's argument; GeluSlope reads it instead, and multiplies by GELU's derivative there.
void finishLayer(cudaStream_t stream, dim3 size, Matrix<const float> from, const AnyMatrix &bias,
                 Activation activation, const AnyMatrix &inputs, const AnyMatrix &to);

} // namespace cuport::blas
