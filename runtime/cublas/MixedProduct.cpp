#include "runtime/cublas/MixedProduct.h"

namespace cuport::blas {

size_t bytesOf(cudaDataType type) {
  switch (type) {
  case CUDA_R_8I: return 1;
  case CUDA_R_16F:
  case CUDA_R_16BF: return 2;
  case CUDA_R_32F:
  case CUDA_R_32I: return 4;
  case CUDA_R_64F:
  case CUDA_C_32F: return 8;
  case CUDA_C_64F: return 16;
  default: throw CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

cudaDataType factorTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                          cudaDataType c) {
  auto only = [&](bool holds, cudaDataType type) {
    require(holds && a == b, CUBLAS_STATUS_NOT_SUPPORTED);
    return type;
  };
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return only(a == CUDA_R_16F && c == a, a);
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return only(a == CUDA_R_8I && c == CUDA_R_32I, c);
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return only((a == CUDA_R_64F || a == CUDA_C_64F) && c == a, a);
  default:
    if (a == CUDA_C_32F) return only(c == a, a);
    if (c == CUDA_R_32F) return only(a == c || isNarrow(a) || a == CUDA_R_8I, c);
    return only(isNarrow(a) && c == a, CUDA_R_32F);
  }
}

WideScalar::WideScalar(cublasHandle_t handle, const void *given, cudaDataType type)
    : copy(handle->stream, handle->pointerMode == CUBLAS_POINTER_MODE_DEVICE && isNarrow(type)) {
  require(given);
  if (copy.start) {
    convert(handle->stream, 1, {{given}, type}, copy);
    start = copy.start;
  } else if (type == CUDA_R_16F) {
    value = *static_cast<const __half *>(given);
  } else if (type == CUDA_R_16BF) {
    value = *static_cast<const __nv_bfloat16 *>(given);
  } else {
    static_cast<Scalar &>(*this) = scalar(handle, static_cast<const float *>(given));
  }
}

void multiplyToFloats(cublasHandle_t handle, cublasComputeType_t compute, ProductSize size,
                      Scalar<float> alpha, const AnyMatrix &a, const AnyMatrix &b,
                      Scalar<float> beta, Matrix<float> c) {
  cudaStream_t stream = handle->stream;
  size.allowsTf32 = compute >= CUBLAS_COMPUTE_32F_FAST_16F ||
                    (compute == CUBLAS_COMPUTE_32F && handle->allowsTf32());
  auto from = [&]<class Stored>(const Stored *) {
    multiply(stream, size, alpha, a.as<const Stored>(), b.as<const Stored>(), beta, c);
  };
  if (a.type == CUDA_R_32F) return from(static_cast<float *>(nullptr));
  if (a.type == CUDA_R_16F) return from(static_cast<__half *>(nullptr));
  if (a.type == CUDA_R_16BF) return from(static_cast<__nv_bfloat16 *>(nullptr));
  const Scratch<float> left(stream, size.m, size.k, size.count);
  const Scratch<float> right(stream, size.k, size.n, size.count);
  convert(stream, dim3(size.m, size.k, size.count), a, left);
  convert(stream, dim3(size.k, size.n, size.count), b, right);
  multiply<float, float>(stream, size, alpha, left, right, beta, c);
}

void multiplyMixed(cublasHandle_t handle, cublasComputeType_t compute, ProductSize size,
                   const void *alpha, const AnyMatrix &a, const AnyMatrix &b, const void *beta,
                   const AnyMatrix &c) {
  const cudaDataType factors = factorTypeOf(compute, a.type, b.type, c.type);
  if (isEmpty({size.m, size.n, size.count, size.k + 1})) return;
  auto typed = [&]<class T, class Stored = T>() {
    multiply(handle->stream, size, scalar(handle, static_cast<const T *>(alpha)),
             a.as<const Stored>(), b.as<const Stored>(),
             scalar(handle, static_cast<const T *>(beta)), c.as<T>());
  };
  if (factors == CUDA_R_32I) return typed.operator()<int, signed char>();
  if (factors == CUDA_R_64F) return typed.operator()<double>();
  if (factors == CUDA_C_32F) return typed.operator()<cuComplex>();
  if (factors == CUDA_C_64F) return typed.operator()<cuDoubleComplex>();

  const WideScalar first(handle, alpha, factors), second(handle, beta, factors);
  if (c.type == CUDA_R_32F)
    return multiplyToFloats(handle, compute, size, first, a, b, second, c.as<float>());
  const dim3 extent(size.m, size.n, size.count);
  const Scratch<float> wide(handle->stream, size.m, size.n, size.count);
  if (!isKnownZero<float>(second)) convert(handle->stream, extent, c, wide);
  multiplyToFloats(handle, compute, size, first, a, b, second, wide);
  convert(handle->stream, extent, wide, c);
}

} // namespace cuport::blas
