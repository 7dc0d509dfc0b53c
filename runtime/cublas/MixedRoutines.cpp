// The entry points that are told their types. Most OpenCL devices lack half precision, so 16-bit
// matrices are widened and multiplied as floats.
#include "runtime/cublas/Kernels.h"

#include <algorithm>

using namespace cuport::blas;

namespace {

bool isNarrow(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

void passOn(cublasStatus_t status) { require(status == CUBLAS_STATUS_SUCCESS, status); }

/// A matrix of float, half or bfloat16, as floats with no gaps.
struct Widened {
  Widened(cudaStream_t stream, const void *start, cudaDataType type, int rows, int columns,
          int lead)
      : lead(std::max(rows, 1)), floats(size_t(rows) * columns, stream) {
    require(lead >= rows);
    convert(stream, rows, columns, start, type, lead, floats.get(), CUDA_R_32F, rows);
  }

  int lead;
  Temporary<float> floats;
};

void narrowGemm(cublasHandle_t handle, CUPORT_BLAS_GEMM, const void *alpha, const void *A,
                cudaDataType typeAB, int lda, const void *B, int ldb, const void *beta, void *C,
                cudaDataType typeC, int ldc, cudaDataType factorType) {
  cudaStream_t stream = handle->stream;
  const bool isOnHost = handle->pointerMode == CUBLAS_POINTER_MODE_HOST;
  float onHost[2] = {};
  const Temporary<float> onDevice(isOnHost ? 0 : 2, stream);
  for (int i : {0, 1}) {
    const void *factor = i ? beta : alpha;
    require(factor);
    if (!isOnHost)
      convert(stream, 1, 1, factor, factorType, 1, onDevice.get() + i, CUDA_R_32F, 1);
    else
      onHost[i] = factorType == CUDA_R_16F ? __half2float(*static_cast<const __half *>(factor))
                                           : *static_cast<const float *>(factor);
  }
  const float *factors = isOnHost ? onHost : onDevice.get();
  const bool isPlainA = transa == CUBLAS_OP_N, isPlainB = transb == CUBLAS_OP_N;
  const Widened a(stream, A, typeAB, isPlainA ? m : k, isPlainA ? k : m, lda);
  const Widened b(stream, B, typeAB, isPlainB ? k : n, isPlainB ? n : k, ldb),
      c(stream, C, typeC, m, n, ldc);
  passOn(cublasSgemm(handle, transa, transb, m, n, k, factors, a.floats.get(), a.lead,
                     b.floats.get(), b.lead, factors + 1, c.floats.get(), c.lead));
  convert(stream, m, n, c.floats.get(), CUDA_R_32F, c.lead, C, typeC, ldc);
}

/// The type of alpha and beta, for real matrices.
cudaDataType factorTypeOf(cublasComputeType_t compute) {
  require(compute != CUBLAS_COMPUTE_32I && compute != CUBLAS_COMPUTE_32I_PEDANTIC,
          CUBLAS_STATUS_NOT_SUPPORTED);
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  return compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ? CUDA_R_64F
                                                                                 : CUDA_R_32F;
}

} // namespace

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, CUPORT_BLAS_GEMM,
                                          const void *alpha, const void *A, cudaDataType typeA,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType typeB, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType typeC, int ldc,
                                          long long strideC, int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  return guarded(handle, [&] {
    require(std::min({m, n, k, count}) >= 0);
    const cudaDataType factors = factorTypeOf(compute);
    const bool isDouble = typeA == CUDA_R_64F || typeA == CUDA_C_64F;
    require(typeA == typeB && (typeC == typeA || (isNarrow(typeA) && typeC == CUDA_R_32F)) &&
                (factors == (isDouble ? CUDA_R_64F : CUDA_R_32F) ||
                 (factors == CUDA_R_16F && typeC == CUDA_R_16F)),
            CUBLAS_STATUS_NOT_SUPPORTED);
    auto typed = [&]<class T>(auto routine, T *result) {
      auto as = [](const void *pointer) { return static_cast<const T *>(pointer); };
      passOn(routine(handle, transa, transb, m, n, k, as(alpha), as(A), lda, strideA, as(B), ldb,
                     strideB, as(beta), result, ldc, strideC, count));
    };
    switch (typeA) {
    case CUDA_R_32F: return typed(cublasSgemmStridedBatched, static_cast<float *>(C));
    case CUDA_R_64F: return typed(cublasDgemmStridedBatched, static_cast<double *>(C));
    case CUDA_C_32F: return typed(cublasCgemmStridedBatched, static_cast<cuComplex *>(C));
    case CUDA_C_64F: return typed(cublasZgemmStridedBatched, static_cast<cuDoubleComplex *>(C));
    default: require(isNarrow(typeA), CUBLAS_STATUS_NOT_SUPPORTED);
    }
    for (int i = 0; i < count; ++i)
      narrowGemm(
          handle, transa, transb, m, n, k, alpha, static_cast<const short *>(A) + i * strideA,
          typeA, lda, static_cast<const short *>(B) + i * strideB, ldb, beta,
          static_cast<short *>(C) + i * strideC * (isNarrow(typeC) ? 1 : 2), typeC, ldc, factors);
  });
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, CUPORT_BLAS_GEMM, const void *alpha,
                            const void *A, cudaDataType typeA, int lda, const void *B,
                            cudaDataType typeB, int ldb, const void *beta, void *C,
                            cudaDataType typeC, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, typeA, lda, 0, B,
                                    typeB, ldb, 0, beta, C, typeC, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, CUPORT_BLAS_GEMM, const float *alpha,
                             const void *A, cudaDataType typeA, int lda, const void *B,
                             cudaDataType typeB, int ldb, const float *beta, void *C,
                             cudaDataType typeC, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, typeA, lda, B, typeB, ldb, beta, C,
                      typeC, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_PRODUCT(__half)) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, CUDA_R_16F, lda, x, CUDA_R_16F,
                      incx, beta, y, CUDA_R_16F, incy, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType typeX,
                           int incx, const void *y, cudaDataType typeY, int incy, void *result,
                           cudaDataType resultType, cudaDataType computeType) {
  if (typeY != typeX || resultType != typeX || computeType != typeX)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  auto typed = [&]<class T>(auto routine, T *sum) {
    return routine(handle, n, static_cast<const T *>(x), incx, static_cast<const T *>(y), incy,
                   sum);
  };
  switch (typeX) {
  case CUDA_R_32F: return typed(cublasSdot, static_cast<float *>(result));
  case CUDA_R_64F: return typed(cublasDdot, static_cast<double *>(result));
  case CUDA_C_32F: return typed(cublasCdotu, static_cast<cuComplex *>(result));
  case CUDA_C_64F: return typed(cublasZdotu, static_cast<cuDoubleComplex *>(result));
  default: return CUBLAS_STATUS_NOT_SUPPORTED;
  }
}
