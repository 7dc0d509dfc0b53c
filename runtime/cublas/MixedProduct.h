// The matrix product for types that are told at run time.
#pragma once

#include "runtime/cublas/Conversions.h"
#include "runtime/cublas/Multiply.h"

namespace cuport::blas {

/// The type of alpha and beta. Refuses the types that cuBLAS does not multiply.
cudaDataType factorTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                          cudaDataType c);

/// A half, bfloat16 or float that lies where the pointer mode says, as a float.
class WideScalar : public Scalar<float> {
public:
  WideScalar(cublasHandle_t handle, const void *given, cudaDataType type);
  const float *pointer() const { return start ? start : &value; }

private:
  Scratch<float> copy;
};

/// c = alpha * a * b + beta * c. 16-bit matrices are summed as floats.
void multiplyMixed(cublasHandle_t handle, cublasComputeType_t compute, ProductSize size,
                   const void *alpha, const AnyMatrix &a, const AnyMatrix &b, const void *beta,
                   const AnyMatrix &c);

/// The same for a result of floats, from narrower or equal factors.
void multiplyToFloats(cublasHandle_t handle, ProductSize size, Scalar<float> alpha,
                      const AnyMatrix &a, const AnyMatrix &b, Scalar<float> beta, Matrix<float> c);

} // namespace cuport::blas
