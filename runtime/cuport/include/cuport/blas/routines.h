/* cuBLAS's typed routines. A row is ROW(name, template, T, arguments, parameters...); each
 * routine takes a handle first. P is the type's letter, T the type, and R its real type. */
#pragma once

/* clang-format off */
#define CUPORT_BLAS_PRODUCT(T) \
  const T *alpha, const T *A, int lda, const T *x, int incx, const T *beta, T *y, int incy
#define CUPORT_BLAS_PRODUCT_ARGUMENTS alpha, A, lda, x, incx, beta, y, incy
#define CUPORT_BLAS_FACTORS(T) \
  const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *C, int ldc
#define CUPORT_BLAS_FACTOR_ARGUMENTS alpha, A, lda, B, ldb, beta, C, ldc
#define CUPORT_BLAS_LISTED_FACTORS(T) const T *alpha, const T *const *A, int lda, const T *const *B, int ldb, \
  const T *beta, T *const *C, int ldc, int count
#define CUPORT_BLAS_STRIDED_FACTORS(T) const T *alpha, const T *A, int lda, long long strideA, const T *B, int ldb, \
  long long strideB, const T *beta, T *C, int ldc, long long strideC, int count
#define CUPORT_BLAS_STRIDED_ARGUMENTS alpha, A, lda, strideA, B, ldb, strideB, beta, C, ldc, strideC, count
#define CUPORT_BLAS_GEMM cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define CUPORT_BLAS_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag

#define CUPORT_BLAS_ALL_TYPES(ROW, P, p, T, R) \
  ROW(I##p##amax, iamax, T, (n, x, incx, result), int n, const T *x, int incx, int *result) \
  ROW(I##p##amin, iamin, T, (n, x, incx, result), int n, const T *x, int incx, int *result) \
  ROW(P##axpy, axpy, T, (n, alpha, x, incx, y, incy), \
      int n, const T *alpha, const T *x, int incx, T *y, int incy) \
  ROW(P##copy, copy, T, (n, x, incx, y, incy), int n, const T *x, int incx, T *y, int incy) \
  ROW(P##swap, swap, T, (n, x, incx, y, incy), int n, T *x, int incx, T *y, int incy) \
  ROW(P##scal, scal, T, (n, alpha, x, incx), int n, const T *alpha, T *x, int incx) \
  ROW(P##rot, rot, T, (n, x, incx, y, incy, c, s), int n, T *x, int incx, T *y, int incy, const R *c, const T *s) \
  ROW(P##rotg, rotg, T, (a, b, c, s), T *a, T *b, R *c, T *s) \
  ROW(P##gemv, gemv, T, (trans, m, n, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasOperation_t trans, int m, int n, CUPORT_BLAS_PRODUCT(T)) \
  ROW(P##gbmv, gbmv, T, (trans, m, n, kl, ku, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasOperation_t trans, int m, int n, int kl, int ku, CUPORT_BLAS_PRODUCT(T)) \
  ROW(P##trmv, trmv, T, (uplo, trans, diag, n, A, lda, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, const T *A, int lda, T *x, int incx) \
  ROW(P##tbmv, tbmv, T, (uplo, trans, diag, n, k, A, lda, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, int k, const T *A, int lda, T *x, int incx) \
  ROW(P##tpmv, tpmv, T, (uplo, trans, diag, n, A, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, const T *A, T *x, int incx) \
  ROW(P##trsv, trsv, T, (uplo, trans, diag, n, A, lda, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, const T *A, int lda, T *x, int incx) \
  ROW(P##tbsv, tbsv, T, (uplo, trans, diag, n, k, A, lda, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, int k, const T *A, int lda, T *x, int incx) \
  ROW(P##tpsv, tpsv, T, (uplo, trans, diag, n, A, x, incx), \
      CUPORT_BLAS_TRIANGLE, int n, const T *A, T *x, int incx) \
  ROW(P##gemvBatched, gemvBatched, T, (trans, m, n, CUPORT_BLAS_FACTOR_ARGUMENTS, count), \
      cublasOperation_t trans, int m, int n, CUPORT_BLAS_LISTED_FACTORS(T)) \
  ROW(P##gemvStridedBatched, gemvStridedBatched, T, (trans, m, n, CUPORT_BLAS_STRIDED_ARGUMENTS), \
      cublasOperation_t trans, int m, int n, CUPORT_BLAS_STRIDED_FACTORS(T)) \
  ROW(P##gemm, gemm, T, (transa, transb, m, n, k, CUPORT_BLAS_FACTOR_ARGUMENTS), \
      CUPORT_BLAS_GEMM, CUPORT_BLAS_FACTORS(T)) \
  ROW(P##gemmBatched, gemmBatched, T, (transa, transb, m, n, k, CUPORT_BLAS_FACTOR_ARGUMENTS, count), \
      CUPORT_BLAS_GEMM, CUPORT_BLAS_LISTED_FACTORS(T)) \
  ROW(P##gemmStridedBatched, gemmStridedBatched, T, (transa, transb, m, n, k, CUPORT_BLAS_STRIDED_ARGUMENTS), \
      CUPORT_BLAS_GEMM, CUPORT_BLAS_STRIDED_FACTORS(T)) \
  ROW(P##symm, symm, T, (side, uplo, m, n, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, CUPORT_BLAS_PRODUCT(T)) \
  ROW(P##syrk, syrk, T, (uplo, trans, n, k, alpha, A, lda, beta, C, ldc), cublasFillMode_t uplo, \
      cublasOperation_t trans, int n, int k, const T *alpha, const T *A, int lda, const T *beta, T *C, int ldc) \
  CUPORT_BLAS_UPDATE(ROW, P##syr2k, syr2k, T, T) \
  CUPORT_BLAS_UPDATE(ROW, P##syrkx, syrkx, T, T) \
  ROW(P##trmm, trmm, T, (side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, C, ldc), cublasSideMode_t side, \
      CUPORT_BLAS_TRIANGLE, int m, int n, const T *alpha, const T *A, int lda, const T *B, int ldb, T *C, int ldc) \
  ROW(P##trsm, trsm, T, (side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb), cublasSideMode_t side, \
      CUPORT_BLAS_TRIANGLE, int m, int n, const T *alpha, const T *A, int lda, T *B, int ldb) \
  ROW(P##trsmBatched, trsmBatched, T, (side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, count), \
      cublasSideMode_t side, CUPORT_BLAS_TRIANGLE, int m, int n, const T *alpha, const T *const *A, int lda, \
      T *const *B, int ldb, int count) \
  ROW(P##getrfBatched, getrfBatched, T, (n, A, lda, pivots, info, count), \
      int n, T *const *A, int lda, int *pivots, int *info, int count) \
  ROW(P##getrsBatched, getrsBatched, T, (trans, n, columns, A, lda, pivots, B, ldb, info, count), \
      cublasOperation_t trans, int n, int columns, const T *const *A, int lda, const int *pivots, T *const *B, \
      int ldb, int *info, int count) \
  ROW(P##getriBatched, getriBatched, T, (n, A, lda, pivots, C, ldc, info, count), \
      int n, const T *const *A, int lda, const int *pivots, T *const *C, int ldc, int *info, int count) \
  ROW(P##matinvBatched, matinvBatched, T, (n, A, lda, C, ldc, info, count), \
      int n, const T *const *A, int lda, T *const *C, int ldc, int *info, int count) \
  ROW(P##geqrfBatched, geqrfBatched, T, (m, n, A, lda, Tau, info, count), \
      int m, int n, T *const *A, int lda, T *const *Tau, int *info, int count) \
  ROW(P##gelsBatched, gelsBatched, T, (trans, m, n, columns, A, lda, C, ldc, info, deviceInfo, count), \
      cublasOperation_t trans, int m, int n, int columns, T *const *A, int lda, T *const *C, int ldc, int *info, \
      int *deviceInfo, int count) \
  ROW(P##tpttr, tpttr, T, (uplo, n, AP, A, lda), cublasFillMode_t uplo, int n, const T *AP, T *A, int lda) \
  ROW(P##trttp, trttp, T, (uplo, n, A, lda, AP), cublasFillMode_t uplo, int n, const T *A, int lda, T *AP) \
  ROW(P##dgmm, dgmm, T, (side, m, n, A, lda, x, incx, C, ldc), \
      cublasSideMode_t side, int m, int n, const T *A, int lda, const T *x, int incx, T *C, int ldc) \
  ROW(P##geam, geam, T, (transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc), \
      cublasOperation_t transa, cublasOperation_t transb, int m, int n, const T *alpha, const T *A, int lda, \
      const T *beta, const T *B, int ldb, T *C, int ldc)

#define CUPORT_BLAS_DOT(ROW, name, how, T) \
  ROW(name, how, T, (n, x, incx, y, incy, result), int n, const T *x, int incx, const T *y, int incy, T *result)
#define CUPORT_BLAS_UPDATE(ROW, name, how, T, Beta) \
  ROW(name, how, T, (uplo, trans, n, k, CUPORT_BLAS_FACTOR_ARGUMENTS), cublasFillMode_t uplo, cublasOperation_t trans, \
      int n, int k, const T *alpha, const T *A, int lda, const T *B, int ldb, const Beta *beta, T *C, int ldc)
#define CUPORT_BLAS_OUTER(ROW, name, how, T) \
  ROW(name, how, T, (m, n, alpha, x, incx, y, incy, A, lda), \
      int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A, int lda)

/* What is symmetric for a real type is Hermitian for a complex one; F, B and K spell the full,
 * banded and packed names, and N is the letters of the norms. */
#define CUPORT_BLAS_SELF_ADJOINT(ROW, F, B, K, N, T, R) \
  ROW(N##nrm2, nrm2, T, (n, x, incx, result), int n, const T *x, int incx, R *result) \
  ROW(N##asum, asum, T, (n, x, incx, result), int n, const T *x, int incx, R *result) \
  ROW(F##mv, hemv, T, (uplo, n, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasFillMode_t uplo, int n, CUPORT_BLAS_PRODUCT(T)) \
  ROW(B##mv, hbmv, T, (uplo, n, k, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasFillMode_t uplo, int n, int k, CUPORT_BLAS_PRODUCT(T)) \
  ROW(K##mv, hpmv, T, (uplo, n, alpha, A, x, incx, beta, y, incy), cublasFillMode_t uplo, int n, \
      const T *alpha, const T *A, const T *x, int incx, const T *beta, T *y, int incy) \
  ROW(F##r, her, T, (uplo, n, alpha, x, incx, A, lda), \
      cublasFillMode_t uplo, int n, const R *alpha, const T *x, int incx, T *A, int lda) \
  ROW(K##r, hpr, T, (uplo, n, alpha, x, incx, A), \
      cublasFillMode_t uplo, int n, const R *alpha, const T *x, int incx, T *A) \
  ROW(F##r2, her2, T, (uplo, n, alpha, x, incx, y, incy, A, lda), \
      cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A, int lda) \
  ROW(K##r2, hpr2, T, (uplo, n, alpha, x, incx, y, incy, A), \
      cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A)

#define CUPORT_BLAS_REAL(ROW, P, p, T) \
  CUPORT_BLAS_ALL_TYPES(ROW, P, p, T, T) \
  CUPORT_BLAS_SELF_ADJOINT(ROW, P##sy, P##sb, P##sp, P, T, T) \
  ROW(P##rotm, rotm, T, (n, x, incx, y, incy, param), int n, T *x, int incx, T *y, int incy, const T *param) \
  ROW(P##rotmg, rotmg, T, (d1, d2, x1, y1, param), T *d1, T *d2, T *x1, const T *y1, T *param) \
  CUPORT_BLAS_DOT(ROW, P##dot, dotu, T) \
  CUPORT_BLAS_OUTER(ROW, P##ger, geru, T)

/* Q and q are the real type's letter. */
#define CUPORT_BLAS_COMPLEX(ROW, P, p, Q, q, T, R) \
  CUPORT_BLAS_ALL_TYPES(ROW, P, p, T, R) \
  CUPORT_BLAS_SELF_ADJOINT(ROW, P##he, P##hb, P##hp, Q##p, T, R) \
  ROW(P##q##rot, rotByReal, T, (n, x, incx, y, incy, c, s), \
      int n, T *x, int incx, T *y, int incy, const R *c, const R *s) \
  ROW(P##symv, symv, T, (uplo, n, CUPORT_BLAS_PRODUCT_ARGUMENTS), cublasFillMode_t uplo, int n, CUPORT_BLAS_PRODUCT(T)) \
  ROW(P##syr, syr, T, (uplo, n, alpha, x, incx, A, lda), \
      cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, T *A, int lda) \
  ROW(P##syr2, syr2, T, (uplo, n, alpha, x, incx, y, incy, A, lda), \
      cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A, int lda) \
  ROW(P##gemm3m, gemm, T, (transa, transb, m, n, k, CUPORT_BLAS_FACTOR_ARGUMENTS), CUPORT_BLAS_GEMM, CUPORT_BLAS_FACTORS(T)) \
  CUPORT_BLAS_DOT(ROW, P##dotu, dotu, T) \
  CUPORT_BLAS_DOT(ROW, P##dotc, dotc, T) \
  CUPORT_BLAS_OUTER(ROW, P##geru, geru, T) \
  CUPORT_BLAS_OUTER(ROW, P##gerc, gerc, T) \
  ROW(P##q##scal, scalByReal, T, (n, alpha, x, incx), int n, const R *alpha, T *x, int incx) \
  ROW(P##hemm, hemm, T, (side, uplo, m, n, CUPORT_BLAS_PRODUCT_ARGUMENTS), \
      cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, CUPORT_BLAS_PRODUCT(T)) \
  ROW(P##herk, herk, T, (uplo, trans, n, k, alpha, A, lda, beta, C, ldc), cublasFillMode_t uplo, \
      cublasOperation_t trans, int n, int k, const R *alpha, const T *A, int lda, const R *beta, T *C, int ldc) \
  CUPORT_BLAS_UPDATE(ROW, P##her2k, her2k, T, R) \
  CUPORT_BLAS_UPDATE(ROW, P##herkx, syrkx, T, R)

#define CUPORT_BLAS_ROUTINES(ROW) \
  CUPORT_BLAS_REAL(ROW, S, s, float) \
  CUPORT_BLAS_REAL(ROW, D, d, double) \
  CUPORT_BLAS_COMPLEX(ROW, C, c, S, s, cuComplex, float) \
  CUPORT_BLAS_COMPLEX(ROW, Z, z, D, d, cuDoubleComplex, double)
/* clang-format on */
