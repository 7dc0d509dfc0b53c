// Kernels for matrices whose type is told at run time.
#pragma once

#include "runtime/cublas/Views.h"

namespace cuport::blas {

/// c = alpha * sums + beta * c, where the sums are whole numbers.
void addIntegers(cudaStream_t stream, dim3 size, Scalar<int> alpha, Matrix<const float> sums,
                 Scalar<int> beta, Matrix<int> c);

/// Writes `factor` times the two scales, of which either may be null.
void scaleFactor(cudaStream_t stream, Scalar<float> factor, const float *first, const float *second,
                 float *result);

/// to = scale * from, where `to` may also hold 8-bit floats. `largest` gets the largest size in
/// `from`. Both may be null.
void scaleResult(cudaStream_t stream, dim3 size, Matrix<const float> from, const float *scale,
                 const AnyMatrix &to, float *largest);

/// Adds up the columns of each matrix into a vector.
void sumColumns(cudaStream_t stream, dim3 size, const AnyMatrix &from, const AnyMatrix &sums);

enum class Activation { None, Relu, Gelu, GeluSlope };

/// to = activation(from + bias), with a bias if it has a start. If `inputs` has one, it gets the
/// activation's argument; GeluSlope reads it instead, and multiplies by GELU's derivative there.
void finishLayer(cudaStream_t stream, dim3 size, Matrix<const float> from, const AnyMatrix &bias,
                 Activation activation, const AnyMatrix &inputs, const AnyMatrix &to);

} // namespace cuport::blas
