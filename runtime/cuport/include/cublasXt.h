/* cuBLASXt's product, for matrices on the host or on a device. It uses the first device selected.
 */
#pragma once

#include "cublas_api.h"

typedef struct cublasXtContext *cublasXtHandle_t;

CUPORT_BEGIN_C
cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *side);

#define CUPORT_BLAS_XT_GEMM(P, T)                                                                  \
  cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, cublasOperation_t transa,              \
                                   cublasOperation_t transb, size_t m, size_t n, size_t k,         \
                                   const T *alpha, const T *A, size_t lda, const T *B, size_t ldb, \
                                   const T *beta, T *C, size_t ldc)
CUPORT_BLAS_XT_GEMM(S, float);
CUPORT_BLAS_XT_GEMM(D, double);
CUPORT_BLAS_XT_GEMM(C, cuComplex);
CUPORT_BLAS_XT_GEMM(Z, cuDoubleComplex);
CUPORT_END_C
