// Matrices.
#pragma once

#include "runtime/cublas/Operands.h"

namespace cuport::blas {

/// A matrix that is `rows` by `columns` once `trans` is applied.
template <class T>
auto operand(T *start, cublasOperation_t trans, int rows, int columns, int lead) {
  return trans == CUBLAS_OP_N ? matrix(start, rows, columns, lead)
                              : matrix(start, columns, rows, lead);
}

template <class T> Matrix<T> elementsOf(T *start, cublasOperation_t trans, int lead) {
  return trans == CUBLAS_OP_N ? Matrix<T>{start, 1, lead}
                              : Matrix<T>{start, lead, 1, trans == CUBLAS_OP_C};
}

/// Where nothing is added, the result is only scaled, and the factors are not read.
template <class T, class Alpha, class Beta>
bool onlyScales(cublasHandle_t handle, int m, int n, int k, const Alpha *alpha, const Beta *beta,
                T *C, int ldc, Part part = Part::All) {
  require(k >= 0 && ldc >= m);
  if (isEmpty({m, n})) return true;
  if (k > 0 && !isKnownZero(scalar(handle, alpha))) return false;
  Kernels<T>::scale(handle->stream, m, n, scalar(handle, beta), {C, 1, ldc}, part, false);
  return true;
}

template <class T>
void gemm(cublasHandle_t handle, CUPORT_BLAS_GEMM, const T *alpha, const T *A, int lda, const T *B,
          int ldb, const T *beta, T *C, int ldc) {
  if (onlyScales(handle, m, n, k, alpha, beta, C, ldc)) return;
  run(
      handle, [](auto... arguments) { return clblast::Gemm<Native<T>>(arguments...); }, kColumns,
      transposeOf(transa), transposeOf(transb), m, n, k, scalar(handle, alpha),
      operand(A, transa, m, k, lda), operand(B, transb, k, n, ldb), scalar(handle, beta),
      matrix(C, m, n, ldc));
}

template <class T>
void gemmStridedBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, const T *alpha, const T *A,
                        int lda, long long strideA, const T *B, int ldb, long long strideB,
                        const T *beta, T *C, int ldc, long long strideC, int count) {
  if (isEmpty({m, n, count})) return;
  if (count == 1 || k <= 0 || isKnownZero(scalar(handle, alpha)) ||
      std::min({strideA, strideB, strideC}) < 0) {
    for (int i = 0; i < count; ++i)
      gemm(handle, transa, transb, m, n, k, alpha, A + i * strideA, lda, B + i * strideB, ldb, beta,
           C + i * strideC, ldc);
    return;
  }
  auto batch = [&]<class Element>(Array<Element, size_t> first, size_t stride) {
    return Array<Element, size_t, size_t>{
        first.start, first.count + (count - 1) * stride, {std::get<0>(first.extra), stride}};
  };
  run(handle, clblast::GemmStridedBatched<Native<T>>, kColumns, transposeOf(transa),
      transposeOf(transb), m, n, k, scalar(handle, alpha),
      batch(operand(A, transa, m, k, lda), strideA), batch(operand(B, transb, k, n, ldb), strideB),
      scalar(handle, beta), batch(matrix(C, m, n, ldc), strideC), count);
}

template <class T>
void gemmBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, const T *alpha, const T *const *A,
                 int lda, const T *const *B, int ldb, const T *beta, T *const *C, int ldc,
                 int count) {
  if (isEmpty({m, n, count})) return;
  auto fetch = [&]<class Pointer>(const Pointer *pointers) {
    std::vector<Pointer> list(count);
    check(cudaMemcpyAsync(list.data(), pointers, count * sizeof(Pointer), cudaMemcpyDefault,
                          handle->stream));
    check(cudaStreamSynchronize(handle->stream));
    return list;
  };
  const auto a = fetch(A), b = fetch(B);
  const auto c = fetch(C);
  for (int i = 0; i < count; ++i)
    gemm(handle, transa, transb, m, n, k, alpha, a[i], lda, b[i], ldb, beta, c[i], ldc);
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
      matrix(B, m, n, ldb));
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

template <class T>
void geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc) {
  if (isEmpty({m, n})) return;
  require(ldc >= m && (A != C || (transa == CUBLAS_OP_N && lda == ldc)) &&
          (B != C || (transb == CUBLAS_OP_N && ldb == ldc)));
  Kernels<T>::add(handle->stream, m, n, scalar(handle, alpha), elementsOf(A, transa, lda),
                  scalar(handle, beta), elementsOf(B, transb, ldb), {C, 1, ldc});
}

} // namespace cuport::blas
