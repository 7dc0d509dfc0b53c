/* cuBLAS's first interface, which has one handle for the process and takes numbers by value.
 * Macros send its common routines to today's, whose names they share. */
#pragma once
#define CUBLAS_H_

#include "cublas_api.h"
#include "cuda_runtime.h"

typedef cublasStatus_t cublasStatus;

CUPORT_BEGIN_C
cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasAlloc(int n, int size, void **memory);
cublasStatus cublasFree(void *memory);
cublasStatus cublasSetKernelStream(cudaStream_t stream);
cublasHandle_t cuportLegacyHandle(void);
/* Keeps a routine's status for cublasGetError. */
void cuportLegacyNote(cublasStatus status);
CUPORT_END_C

/* The place of an option's letter, in either case, is the value of today's enumerator. */
static inline int cuportLegacyOption(const char *letters, char given) {
  int place = 0;
  while (letters[place] && letters[place] != (given | 32)) ++place;
  return place;
}

/* clang-format off */
#define CUPORT_LEGACY_OP(letter) (cublasOperation_t)cuportLegacyOption("ntc", letter)
#define CUPORT_LEGACY_FILL(letter) (cublasFillMode_t)cuportLegacyOption("lu", letter)
#define CUPORT_LEGACY_SIDE(letter) (cublasSideMode_t)cuportLegacyOption("lr", letter)
#define CUPORT_LEGACY_TRIANGLE \
  CUPORT_LEGACY_FILL(uplo), CUPORT_LEGACY_OP(trans), (cublasDiagType_t)cuportLegacyOption("nu", diag)
#define CUPORT_LEGACY(name, parameters, ...) \
  static inline void cuportLegacy##name parameters { cuportLegacyNote(cublas##name(cuportLegacyHandle(), __VA_ARGS__)); }
#define CUPORT_LEGACY_VALUE(Result, name, parameters, ...) \
  static inline Result cuportLegacy##name parameters { \
    Result result = {0}; \
    cuportLegacyNote(cublas##name(cuportLegacyHandle(), __VA_ARGS__, &result)); \
    return result; \
  }
#define CUPORT_LEGACY_DOT(name, T) \
  CUPORT_LEGACY_VALUE(T, name, (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy)
#define CUPORT_LEGACY_TYPE(P, p, N, dot, ger, T, R) \
  CUPORT_LEGACY_VALUE(int, I##p##amax, (int n, const T *x, int incx), n, x, incx) \
  CUPORT_LEGACY_VALUE(int, I##p##amin, (int n, const T *x, int incx), n, x, incx) \
  CUPORT_LEGACY_VALUE(R, N##nrm2, (int n, const T *x, int incx), n, x, incx) \
  CUPORT_LEGACY_VALUE(R, N##asum, (int n, const T *x, int incx), n, x, incx) \
  CUPORT_LEGACY_DOT(P##dot, T) \
  CUPORT_LEGACY(P##axpy, (int n, T alpha, const T *x, int incx, T *y, int incy), n, &alpha, x, incx, y, incy) \
  CUPORT_LEGACY(P##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
  CUPORT_LEGACY(P##swap, (int n, T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
  CUPORT_LEGACY(P##scal, (int n, T alpha, T *x, int incx), n, &alpha, x, incx) \
  CUPORT_LEGACY(P##ger, (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *A, int lda), \
                m, n, &alpha, x, incx, y, incy, A, lda) \
  CUPORT_LEGACY(P##gemv, (char trans, int m, int n, T alpha, const T *A, int lda, const T *x, int incx, T beta, T *y, int incy), \
                CUPORT_LEGACY_OP(trans), m, n, &alpha, A, lda, x, incx, &beta, y, incy) \
  CUPORT_LEGACY(P##trsv, (char uplo, char trans, char diag, int n, const T *A, int lda, T *x, int incx), \
                CUPORT_LEGACY_TRIANGLE, n, A, lda, x, incx) \
  CUPORT_LEGACY(P##gemm, (char transa, char transb, int m, int n, int k, T alpha, const T *A, int lda, const T *B, int ldb, \
                T beta, T *C, int ldc), \
                CUPORT_LEGACY_OP(transa), CUPORT_LEGACY_OP(transb), m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc) \
  CUPORT_LEGACY(P##syrk, (char uplo, char trans, int n, int k, T alpha, const T *A, int lda, T beta, T *C, int ldc), \
                CUPORT_LEGACY_FILL(uplo), CUPORT_LEGACY_OP(trans), n, k, &alpha, A, lda, &beta, C, ldc) \
  CUPORT_LEGACY(P##trsm, (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T *A, int lda, T *B, int ldb), \
                CUPORT_LEGACY_SIDE(side), CUPORT_LEGACY_TRIANGLE, m, n, &alpha, A, lda, B, ldb)
CUPORT_LEGACY_TYPE(S, s, S, dot, ger, float, float)
CUPORT_LEGACY_TYPE(D, d, D, dot, ger, double, double)
CUPORT_LEGACY_TYPE(C, c, Sc, dotu, geru, cuComplex, float)
CUPORT_LEGACY_TYPE(Z, z, Dz, dotu, geru, cuDoubleComplex, double)
CUPORT_LEGACY_DOT(Cdotc, cuComplex)
CUPORT_LEGACY_DOT(Zdotc, cuDoubleComplex)
/* clang-format on */

#define cublasIsamax cuportLegacyIsamax
#define cublasIsamin cuportLegacyIsamin
#define cublasSnrm2 cuportLegacySnrm2
#define cublasSasum cuportLegacySasum
#define cublasSdot cuportLegacySdot
#define cublasSaxpy cuportLegacySaxpy
#define cublasScopy cuportLegacyScopy
#define cublasSswap cuportLegacySswap
#define cublasSscal cuportLegacySscal
#define cublasSger cuportLegacySger
#define cublasSgemv cuportLegacySgemv
#define cublasStrsv cuportLegacyStrsv
#define cublasSgemm cuportLegacySgemm
#define cublasSsyrk cuportLegacySsyrk
#define cublasStrsm cuportLegacyStrsm
#define cublasIdamax cuportLegacyIdamax
#define cublasIdamin cuportLegacyIdamin
#define cublasDnrm2 cuportLegacyDnrm2
#define cublasDasum cuportLegacyDasum
#define cublasDdot cuportLegacyDdot
#define cublasDaxpy cuportLegacyDaxpy
#define cublasDcopy cuportLegacyDcopy
#define cublasDswap cuportLegacyDswap
#define cublasDscal cuportLegacyDscal
#define cublasDger cuportLegacyDger
#define cublasDgemv cuportLegacyDgemv
#define cublasDtrsv cuportLegacyDtrsv
#define cublasDgemm cuportLegacyDgemm
#define cublasDsyrk cuportLegacyDsyrk
#define cublasDtrsm cuportLegacyDtrsm
#define cublasIcamax cuportLegacyIcamax
#define cublasIcamin cuportLegacyIcamin
#define cublasScnrm2 cuportLegacyScnrm2
#define cublasScasum cuportLegacyScasum
#define cublasCdotu cuportLegacyCdotu
#define cublasCdotc cuportLegacyCdotc
#define cublasCaxpy cuportLegacyCaxpy
#define cublasCcopy cuportLegacyCcopy
#define cublasCswap cuportLegacyCswap
#define cublasCscal cuportLegacyCscal
#define cublasCgeru cuportLegacyCgeru
#define cublasCgemv cuportLegacyCgemv
#define cublasCtrsv cuportLegacyCtrsv
#define cublasCgemm cuportLegacyCgemm
#define cublasCsyrk cuportLegacyCsyrk
#define cublasCtrsm cuportLegacyCtrsm
#define cublasIzamax cuportLegacyIzamax
#define cublasIzamin cuportLegacyIzamin
#define cublasDznrm2 cuportLegacyDznrm2
#define cublasDzasum cuportLegacyDzasum
#define cublasZdotu cuportLegacyZdotu
#define cublasZdotc cuportLegacyZdotc
#define cublasZaxpy cuportLegacyZaxpy
#define cublasZcopy cuportLegacyZcopy
#define cublasZswap cuportLegacyZswap
#define cublasZscal cuportLegacyZscal
#define cublasZgeru cuportLegacyZgeru
#define cublasZgemv cuportLegacyZgemv
#define cublasZtrsv cuportLegacyZtrsv
#define cublasZgemm cuportLegacyZgemm
#define cublasZsyrk cuportLegacyZsyrk
#define cublasZtrsm cuportLegacyZtrsm
