/* cuSOLVER's dense Cholesky, LU and QR factorisations. */
#pragma once
#define CUSOLVERDN_H_

#include "cublas_v2.h"
#include "cusolver_common.h"

#include <stdio.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;

/* A row is ROW(name, template, T, arguments, parameters...); each routine takes a handle first.
 * P is the type's letter, and Q has the two that name its orthogonal or unitary matrices. */
/* clang-format off */
#define CUPORT_SOLVER_SIZE(ROW, name, T, ...) ROW(name##_bufferSize, workspace, T, (size), __VA_ARGS__, int *size)
#define CUPORT_SOLVER_REFLECTED(T) cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k, const T *A, int lda, const T *tau
#define CUPORT_SOLVER_TYPE(ROW, P, Q, T) \
  CUPORT_SOLVER_SIZE(ROW, P##potrf, T, cublasFillMode_t uplo, int n, T *A, int lda) \
  ROW(P##potrf, potrf, T, (uplo, n, A, lda, info), cublasFillMode_t uplo, int n, T *A, int lda, T *work, int size, int *info) \
  ROW(P##potrs, potrs, T, (uplo, n, columns, A, lda, B, ldb, info), \
      cublasFillMode_t uplo, int n, int columns, const T *A, int lda, T *B, int ldb, int *info) \
  CUPORT_SOLVER_SIZE(ROW, P##getrf, T, int m, int n, T *A, int lda) \
  ROW(P##getrf, getrf, T, (m, n, A, lda, pivots, info), int m, int n, T *A, int lda, T *work, int *pivots, int *info) \
  ROW(P##getrs, getrs, T, (trans, n, columns, A, lda, pivots, B, ldb, info), \
      cublasOperation_t trans, int n, int columns, const T *A, int lda, const int *pivots, T *B, int ldb, int *info) \
  CUPORT_SOLVER_SIZE(ROW, P##geqrf, T, int m, int n, T *A, int lda) \
  ROW(P##geqrf, geqrf, T, (m, n, A, lda, tau, info), int m, int n, T *A, int lda, T *tau, T *work, int size, int *info) \
  CUPORT_SOLVER_SIZE(ROW, P##Q##mqr, T, CUPORT_SOLVER_REFLECTED(T), const T *C, int ldc) \
  ROW(P##Q##mqr, ormqr, T, (side, trans, m, n, k, A, lda, tau, C, ldc, info), \
      CUPORT_SOLVER_REFLECTED(T), T *C, int ldc, T *work, int size, int *info) \
  CUPORT_SOLVER_SIZE(ROW, P##Q##gqr, T, int m, int n, int k, const T *A, int lda, const T *tau) \
  ROW(P##Q##gqr, orgqr, T, (m, n, k, A, lda, tau, info), int m, int n, int k, T *A, int lda, const T *tau, T *work, int size, int *info)

#define CUPORT_SOLVER_ROUTINES(ROW) \
  CUPORT_SOLVER_TYPE(ROW, S, or, float) \
  CUPORT_SOLVER_TYPE(ROW, D, or, double) \
  CUPORT_SOLVER_TYPE(ROW, C, un, cuComplex) \
  CUPORT_SOLVER_TYPE(ROW, Z, un, cuDoubleComplex)
/* clang-format on */

CUPORT_BEGIN_C
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);

#define CUPORT_SOLVER_DECLARE(name, how, T, arguments, ...)                                        \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, __VA_ARGS__);
CUPORT_SOLVER_ROUTINES(CUPORT_SOLVER_DECLARE)
CUPORT_END_C

#include "cuport/absent/cusolverDn.h"
