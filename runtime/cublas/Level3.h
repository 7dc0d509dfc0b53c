// Symmetric, Hermitian and triangular matrices.
#pragma once

#include "runtime/cublas/Operands.h"

namespace cuport::blas {

/// A matrix that is `rows` by `columns` once `trans` is applied.
template <class T>
auto operand(T *start, cublasOperation_t trans, int rows, int columns, int lead) {
  return trans == CUBLAS_OP_N ? matrix(start, rows, columns, lead)
                              : matrix(start, columns, rows, lead);
}

/// Where nothing is added, the result is only scaled, and the factors are not read.
template <class T, class Alpha, class Beta>
bool onlyScales(cublasHandle_t handle, int m, int n, int k, const Alpha *alpha, const Beta *beta,
                T *C, int ldc, Part part = Part::All) {
  require(k >= 0 && ldc >= m);
  if (isEmpty({m, n})) return true;
  if (k > 0 && !isKnownZero(scalar(handle, alpha))) return false;
  Matrices<T>::scale(handle->stream, m, n, scalar(handle, beta), {C, 1, ldc}, part, false);
  return true;
}

template <class T, class Routine>
void selfAdjointProduct(Routine routine, cublasHandle_t handle, cublasSideMode_t side,
                        cublasFillMode_t uplo, int m, int n, const T *alpha, const T *A, int lda,
                        const T *B, int ldb, const T *beta, T *C, int ldc) {
  if (onlyScales(handle, m, n, 1, alpha, beta, C, ldc)) return;
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  run(handle, routine, kColumns, sideOf(side), triangleOf(uplo), m, n, scalar(handle, alpha),
      matrix(A, order, order, lda), matrix(B, m, n, ldb), scalar(handle, beta),
      matrix(C, m, n, ldc));
}

template <class T> void symm(cublasHandle_t handle, auto... arguments) {
  selfAdjointProduct(clblast::Symm<Native<T>>, handle, arguments...);
}
template <class T> void hemm(cublasHandle_t handle, auto... arguments) {
  selfAdjointProduct(clblast::Hemm<Native<T>>, handle, arguments...);
}

/// Updates a triangle of C from one matrix, or from two. Each of `factors` is a start and a lead.
template <class T, class Routine, class Alpha, class Beta, class... Factors>
void rankUpdate(cublasHandle_t handle, Routine routine, cublasFillMode_t uplo,
                cublasOperation_t trans, int n, int k, const Alpha *alpha, const Beta *beta, T *C,
                int ldc, Factors... factors) {
  if (onlyScales(handle, n, n, k, alpha, beta, C, ldc,
                 uplo == CUBLAS_FILL_MODE_LOWER ? Part::Lower : Part::Upper))
    return;
  run(handle, routine, kColumns, triangleOf(uplo), transposeOf(trans), n, k, scalar(handle, alpha),
      operand(factors.first, trans, n, k, factors.second)..., scalar(handle, beta),
      matrix(C, n, n, ldc));
}

#define CUPORT_RANK_UPDATE                                                                         \
  cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k

template <class T>
void syrk(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *beta, T *C, int ldc) {
  rankUpdate(handle, clblast::Syrk<Native<T>>, uplo, trans, n, k, alpha, beta, C, ldc,
             std::pair(A, lda));
}

template <class T>
void herk(CUPORT_RANK_UPDATE, const Real<T> *alpha, const T *A, int lda, const Real<T> *beta, T *C,
          int ldc) {
  rankUpdate(handle, clblast::Herk<Real<T>>, uplo, trans, n, k, alpha, beta, C, ldc,
             std::pair(A, lda));
}

template <class T>
void syr2k(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *B, int ldb,
           const T *beta, T *C, int ldc) {
  rankUpdate(handle, clblast::Syr2k<Native<T>>, uplo, trans, n, k, alpha, beta, C, ldc,
             std::pair(A, lda), std::pair(B, ldb));
}

template <class T>
void her2k(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *B, int ldb,
           const Real<T> *beta, T *C, int ldc) {
  rankUpdate(handle, clblast::Her2k<Native<T>, Real<T>>, uplo, trans, n, k, alpha, beta, C, ldc,
             std::pair(A, lda), std::pair(B, ldb));
}

template <class T, class Routine>
void triangularUpdate(Routine routine, cublasHandle_t handle, cublasSideMode_t side,
                      CUPORT_BLAS_TRIANGLE, int m, int n, const T *alpha, const T *A, int lda, T *B,
                      int ldb) {
  if (onlyScales(handle, m, n, 1, alpha, alpha, B, ldb)) return;
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  run(handle, routine, kColumns, sideOf(side), triangleOf(uplo), transposeOf(trans),
      diagonalOf(diag), m, n, scalar(handle, alpha), matrix(A, order, order, lda),
      isolated(B, m, n, ldb));
}

template <class T> void trsm(cublasHandle_t handle, auto... arguments) {
  triangularUpdate(clblast::Trsm<Native<T>>, handle, arguments...);
}

/// CLBlast works in place, where cuBLAS has a second matrix for the result.
template <class T>
void trmm(cublasHandle_t handle, cublasSideMode_t side, CUPORT_BLAS_TRIANGLE, int m, int n,
          const T *alpha, const T *A, int lda, const T *B, int ldb, T *C, int ldc) {
  if (isEmpty({m, n})) return;
  require(ldb >= m && ldc >= m);
  if (B != C)
    check(cudaMemcpy2DAsync(C, ldc * sizeof(T), B, ldb * sizeof(T), m * sizeof(T), n,
                            cudaMemcpyDefault, handle->stream));
  triangularUpdate(clblast::Trmm<Native<T>>, handle, side, uplo, trans, diag, m, n, alpha, A, lda,
                   C, ldc);
}

} // namespace cuport::blas
