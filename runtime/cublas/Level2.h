// Matrices and vectors.
#pragma once

#include "runtime/cublas/Operands.h"

namespace cuport::blas {

/// CLBlast's routine for a Hermitian matrix if T is complex, and for a symmetric one otherwise.
#define CUPORT_SELF_ADJOINT(hermitian, symmetric)                                                  \
  [] {                                                                                             \
    if constexpr (kIsComplex<T>)                                                                   \
      return clblast::hermitian;                                                                   \
    else                                                                                           \
      return clblast::symmetric;                                                                   \
  }()

/// y = alpha * A * x + beta * y, for a routine whose first arguments are `shape`.
template <class T, class Routine, class Stored, class... Shape>
void product(cublasHandle_t handle, Routine routine, const T *alpha, Stored a, const T *x,
             int xCount, int incx, const T *beta, T *y, int yCount, int incy, Shape... shape) {
  require(incx != 0 && incy != 0);
  const Scalar<T> first = scalar(handle, alpha), second = scalar(handle, beta);
  const Matrix<T> result{y, std::abs(incy), 0};
  if (isKnownZero(first))
    return Matrices<T>::scale(handle->stream, yCount, 1, second, result, Part::All, false);
  // CLBlast multiplies y by zero, where cuBLAS does not read it.
  if (second.start || isKnownZero(second))
    Matrices<T>::scale(handle->stream, yCount, 1, second, result, Part::All, true);
  run(handle, routine, kColumns, shape..., first, a, Vector(handle, x, xCount, incx), second,
      Vector(handle, y, yCount, incy));
}

template <class T>
void gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, CUPORT_BLAS_PRODUCT(T)) {
  if (isEmpty({m, n})) return;
  const bool isPlain = trans == CUBLAS_OP_N;
  product(handle, clblast::Gemv<Native<T>>, alpha, matrix(A, m, n, lda), x, isPlain ? n : m, incx,
          beta, y, isPlain ? m : n, incy, transposeOf(trans), m, n);
}

template <class T>
void gbmv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, int kl, int ku,
          CUPORT_BLAS_PRODUCT(T)) {
  if (isEmpty({m, n, kl + 1, ku + 1})) return;
  const bool isPlain = trans == CUBLAS_OP_N;
  product(handle, clblast::Gbmv<Native<T>>, alpha, matrix(A, kl + ku + 1, n, lda), x,
          isPlain ? n : m, incx, beta, y, isPlain ? m : n, incy, transposeOf(trans), m, n, kl, ku);
}

template <class T>
void hemv(cublasHandle_t handle, cublasFillMode_t uplo, int n, CUPORT_BLAS_PRODUCT(T)) {
  if (isEmpty({n})) return;
  product(handle, CUPORT_SELF_ADJOINT(Hemv<Native<T>>, Symv<T>), alpha, matrix(A, n, n, lda), x, n,
          incx, beta, y, n, incy, triangleOf(uplo), n);
}

template <class T>
void hbmv(cublasHandle_t handle, cublasFillMode_t uplo, int n, int k, CUPORT_BLAS_PRODUCT(T)) {
  if (isEmpty({n, k + 1})) return;
  product(handle, CUPORT_SELF_ADJOINT(Hbmv<Native<T>>, Sbmv<T>), alpha, matrix(A, k + 1, n, lda), x,
          n, incx, beta, y, n, incy, triangleOf(uplo), n, k);
}

template <class T>
void hpmv(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *A,
          const T *x, int incx, const T *beta, T *y, int incy) {
  if (isEmpty({n})) return;
  product(handle, CUPORT_SELF_ADJOINT(Hpmv<Native<T>>, Spmv<T>), alpha, packed(A, n), x, n, incx,
          beta, y, n, incy, triangleOf(uplo), n);
}

/// Replaces x by its product with a triangle, or by a solution; `stored` describes the triangle.
template <class T, class Routine, class... Stored>
void triangular(cublasHandle_t handle, Routine routine, CUPORT_BLAS_TRIANGLE, int n, T *x, int incx,
                Stored... stored) {
  require(incx != 0);
  // As a row, its lead is its increment.
  const Vector<T> row(handle, x, n, incx);
  run(handle, routine, kColumns, triangleOf(uplo), transposeOf(trans), diagonalOf(diag), n,
      stored..., Isolated<T>{row, 1, size_t(n)});
  row.writeBack();
}

template <class T>
void trmv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, const T *A, int lda, T *x, int incx) {
  if (!isEmpty({n}))
    triangular(handle, clblast::Trmv<Native<T>>, uplo, trans, diag, n, x, incx,
               matrix(A, n, n, lda));
}

template <class T>
void tbmv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, int k, const T *A, int lda, T *x,
          int incx) {
  if (!isEmpty({n, k + 1}))
    triangular(handle, clblast::Tbmv<Native<T>>, uplo, trans, diag, n, x, incx, k,
               matrix(A, k + 1, n, lda));
}

template <class T>
void tpmv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, const T *A, T *x, int incx) {
  if (!isEmpty({n}))
    triangular(handle, clblast::Tpmv<Native<T>>, uplo, trans, diag, n, x, incx, packed(A, n));
}

template <class T>
void trsv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, const T *A, int lda, T *x, int incx) {
  if (!isEmpty({n}))
    triangular(handle, clblast::Trsv<Native<T>>, uplo, trans, diag, n, x, incx,
               matrix(A, n, n, lda));
}

template <class T, class Routine>
void outer(Routine routine, cublasHandle_t handle, int m, int n, const T *alpha, const T *x,
           int incx, const T *y, int incy, T *A, int lda) {
  require(incx != 0 && incy != 0);
  if (isEmpty({m, n})) return;
  run(handle, routine, kColumns, m, n, scalar(handle, alpha), Vector(handle, x, m, incx),
      Vector(handle, y, n, incy), matrix(A, m, n, lda));
}

template <class T> void geru(cublasHandle_t handle, auto... arguments) {
  outer(CUPORT_SELF_ADJOINT(Geru<Native<T>>, Ger<T>), handle, arguments...);
}
template <class T> void gerc(cublasHandle_t handle, auto... arguments) {
  outer(clblast::Gerc<Native<T>>, handle, arguments...);
}

template <class T>
void her(cublasHandle_t handle, cublasFillMode_t uplo, int n, const Real<T> *alpha, const T *x,
         int incx, T *A, int lda) {
  require(incx != 0);
  if (isEmpty({n})) return;
  run(handle, CUPORT_SELF_ADJOINT(Her<Real<T>>, Syr<T>), kColumns, triangleOf(uplo), n,
      scalar(handle, alpha), Vector(handle, x, n, incx), matrix(A, n, n, lda));
}

template <class T>
void hpr(cublasHandle_t handle, cublasFillMode_t uplo, int n, const Real<T> *alpha, const T *x,
         int incx, T *A) {
  require(incx != 0);
  if (isEmpty({n})) return;
  run(handle, CUPORT_SELF_ADJOINT(Hpr<Real<T>>, Spr<T>), kColumns, triangleOf(uplo), n,
      scalar(handle, alpha), Vector(handle, x, n, incx), packed(A, n));
}

template <class T>
void her2(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
          const T *y, int incy, T *A, int lda) {
  require(incx != 0 && incy != 0);
  if (isEmpty({n})) return;
  run(handle, CUPORT_SELF_ADJOINT(Her2<Native<T>>, Syr2<T>), kColumns, triangleOf(uplo), n,
      scalar(handle, alpha), Vector(handle, x, n, incx), Vector(handle, y, n, incy),
      matrix(A, n, n, lda));
}

template <class T>
void hpr2(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
          const T *y, int incy, T *A) {
  require(incx != 0 && incy != 0);
  if (isEmpty({n})) return;
  run(handle, CUPORT_SELF_ADJOINT(Hpr2<Native<T>>, Spr2<T>), kColumns, triangleOf(uplo), n,
      scalar(handle, alpha), Vector(handle, x, n, incx), Vector(handle, y, n, incy), packed(A, n));
}

} // namespace cuport::blas
