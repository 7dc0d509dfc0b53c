// The entry points that are told their types, and those for halves.
#include "runtime/cublas/Listed.h"
#include "runtime/cublas/MixedProduct.h"

using namespace cuport::blas;

namespace {

void passOn(cublasStatus_t status) { require(status == CUBLAS_STATUS_SUCCESS, status); }

/// Converts to the pointer that a routine takes.
struct Untyped {
  const void *pointer;
  template <class T> operator T *() const { return static_cast<T *>(const_cast<void *>(pointer)); }
};

/// Calls the one of the four routines that takes `type`.
#define BY_TYPE(type, s, d, c, z, ...)                                                             \
  passOn((type) == CUDA_R_32F   ? s(__VA_ARGS__)                                                   \
         : (type) == CUDA_R_64F ? d(__VA_ARGS__)                                                   \
         : (type) == CUDA_C_32F ? c(__VA_ARGS__)                                                   \
         : (type) == CUDA_C_64F ? z(__VA_ARGS__)                                                   \
                                : CUBLAS_STATUS_NOT_SUPPORTED)

void requireSupported(bool holds) { require(holds, CUBLAS_STATUS_NOT_SUPPORTED); }

/// A vector of halves or bfloat16s, as floats.
class WideVector : public Scratch<float> {
public:
  WideVector(cudaStream_t stream, int n, const void *x, cudaDataType type, int increment)
      : Scratch(stream, std::max(n, 0)), stream(stream), n(std::max(n, 0)),
        given(strided(static_cast<const short *>(x), n, increment).as<const void>(), type) {
    convert(stream, this->n, given, *this);
  }
  void writeBack() const { convert(stream, n, *this, given); }

private:
  cudaStream_t stream;
  unsigned n;
  AnyMatrix given;
};

/// Has `compute` write a float, in the device's pointer mode, and gives that as `type`.
template <class Compute>
void deliverNarrow(cublasHandle_t handle, void *result, cudaDataType type, Compute compute) {
  deliver(handle, static_cast<short *>(result), false, [&](short *place) {
    const Scratch<float> wide(handle->stream, 1);
    cublasContext onDevice{handle->stream, CUBLAS_POINTER_MODE_DEVICE};
    passOn(compute(&onDevice, wide.start));
    convert(handle->stream, 1, wide, {{place}, type});
  });
}

cublasStatus_t dot(bool conjugates, cublasHandle_t handle, int n, const void *x, cudaDataType type,
                   int incx, const void *y, cudaDataType typeY, int incy, void *result,
                   cudaDataType resultType, cudaDataType computeType) {
  return guarded(handle, [&] {
    requireSupported(typeY == type && resultType == type &&
                     computeType == (isNarrow(type) ? CUDA_R_32F : type));
    if (!isNarrow(type))
      return BY_TYPE(type, cublasSdot, cublasDdot, (conjugates ? cublasCdotc : cublasCdotu),
                     (conjugates ? cublasZdotc : cublasZdotu), handle, n, Untyped{x}, incx,
                     Untyped{y}, incy, Untyped{result});
    const WideVector first(handle->stream, n, x, type, incx);
    const WideVector second(handle->stream, n, y, type, incy);
    deliverNarrow(handle, result, type, [&](cublasHandle_t own, float *sum) {
      return cublasSdot(own, n, first.start, 1, second.start, 1, sum);
    });
  });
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
    require(k >= 0);
    multiplyMixed(handle, compute, {m, n, k, count}, alpha,
                  {elementsOf(A, transa, m, k, lda, strideA), typeA},
                  {elementsOf(B, transb, k, n, ldb, strideB), typeB}, beta,
                  {elementsOf(C, CUBLAS_OP_N, m, n, ldc, strideC), typeC});
  });
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, CUPORT_BLAS_GEMM, const void *alpha,
                                   const void *const *A, cudaDataType typeA, int lda,
                                   const void *const *B, cudaDataType typeB, int ldb,
                                   const void *beta, void *const *C, cudaDataType typeC, int ldc,
                                   int count, cublasComputeType_t compute, cublasGemmAlgo_t) {
  return guarded(handle, [&] {
    factorTypeOf(compute, typeA, typeB, typeC);
    require(k >= 0);
    if (isEmpty({m, n, count})) return;
    cudaStream_t stream = handle->stream;
    inRuns(count, (1LL * m + n) * k + 1LL * m * n, [&](int first, int own) {
      const Listed<const void> a(stream, dim3(m, k, own), A + first, stepsOf(A, transa, m, k, lda),
                                 {}, bytesOf(typeA));
      const Listed<const void> b(stream, dim3(k, n, own), B + first, stepsOf(B, transb, k, n, ldb),
                                 {}, bytesOf(typeB));
      const Listed<void> c(stream, dim3(m, n, own), C + first, stepsOf(C, CUBLAS_OP_N, m, n, ldc),
                           {}, bytesOf(typeC));
      multiplyMixed(handle, compute, {m, n, k, own}, alpha, {a, typeA}, {b, typeB}, beta,
                    {c, typeC});
      c.writeBack();
    });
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

cublasStatus_t cublasHgemm(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_FACTORS(__half)) {
  return cublasHgemmStridedBatched(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0,
                                   beta, C, ldc, 0, 1);
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM,
                                         CUPORT_BLAS_STRIDED_FACTORS(__half)) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, CUDA_R_16F, lda,
                                    strideA, B, CUDA_R_16F, ldb, strideB, beta, C, CUDA_R_16F, ldc,
                                    strideC, count, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemmBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM,
                                  CUPORT_BLAS_LISTED_FACTORS(__half)) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha,
                             reinterpret_cast<const void *const *>(A), CUDA_R_16F, lda,
                             reinterpret_cast<const void *const *>(B), CUDA_R_16F, ldb, beta,
                             reinterpret_cast<void *const *>(C), CUDA_R_16F, ldc, count,
                             CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, CUPORT_BLAS_DOT_EX) {
  return dot(false, handle, n, x, typeX, incx, y, typeY, incy, result, resultType, computeType);
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, CUPORT_BLAS_DOT_EX) {
  return dot(true, handle, n, x, typeX, incx, y, typeY, incy, result, resultType, computeType);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType type,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType computeType) {
  return guarded(handle, [&] {
    const cudaDataType real = type == CUDA_C_32F   ? CUDA_R_32F
                              : type == CUDA_C_64F ? CUDA_R_64F
                                                   : type;
    requireSupported(resultType == real && (computeType == (isNarrow(type) ? CUDA_R_32F : real) ||
                                            (computeType == type && real != type)));
    if (!isNarrow(type))
      return BY_TYPE(type, cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, handle, n,
                     Untyped{x}, incx, Untyped{result});
    const int count = incx > 0 ? n : 0;
    const WideVector wide(handle->stream, count, x, type, incx);
    deliverNarrow(handle, result, type, [&](cublasHandle_t own, float *norm) {
      return cublasSnrm2(own, count, wide.start, 1, norm);
    });
  });
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            const void *x, cudaDataType type, int incx, void *y, cudaDataType typeY,
                            int incy, cudaDataType computeType) {
  return guarded(handle, [&] {
    requireSupported(typeY == type && computeType == (isNarrow(type) ? CUDA_R_32F : type) &&
                     (alphaType == type || alphaType == computeType) && (incy != 0 || n <= 1));
    if (!isNarrow(type))
      return BY_TYPE(type, cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy, handle, n,
                     Untyped{alpha}, Untyped{x}, incx, Untyped{y}, incy);
    if (n <= 0) return;
    const WideVector from(handle->stream, n, x, type, incx), to(handle->stream, n, y, type, incy);
    passOn(cublasSaxpy(handle, n, WideScalar(handle, alpha, alphaType).pointer(), from.start, 1,
                       to.start, 1));
    to.writeBack();
  });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            void *x, cudaDataType type, int incx, cudaDataType computeType) {
  return guarded(handle, [&] {
    requireSupported(computeType == (isNarrow(type) ? CUDA_R_32F : type) &&
                     (alphaType == type || alphaType == computeType));
    if (!isNarrow(type))
      return BY_TYPE(type, cublasSscal, cublasDscal, cublasCscal, cublasZscal, handle, n,
                     Untyped{alpha}, Untyped{x}, incx);
    if (n <= 0 || incx <= 0) return;
    const WideVector wide(handle->stream, n, x, type, incx);
    passOn(cublasSscal(handle, n, WideScalar(handle, alpha, alphaType).pointer(), wide.start, 1));
    wide.writeBack();
  });
}
