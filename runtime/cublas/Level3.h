// Products with a symmetric, Hermitian or triangular matrix, through CLBlast.
#pragma once

#include "runtime/cublas/Operands.h"

namespace cuport::blas {

/// Where nothing is added, the result is only scaled, and the factors are not read.
template <class T>
bool onlyScales(cublasHandle_t handle, int m, int n, const T *alpha, const T *beta, T *C, int ldc) {
  require(ldc >= m);
  if (isEmpty({m, n})) return true;
  if (!isKnownZero(scalar(handle, alpha))) return false;
  Matrices<T>::scale(handle->stream, m, n, scalar(handle, beta), {C, 1, ldc}, Part::All, false);
  return true;
}

template <class T, class Routine>
void selfAdjointProduct(Routine routine, cublasHandle_t handle, cublasSideMode_t side,
                        cublasFillMode_t uplo, int m, int n, const T *alpha, const T *A, int lda,
                        const T *B, int ldb, const T *beta, T *C, int ldc) {
  if (onlyScales(handle, m, n, alpha, beta, C, ldc)) return;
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

/// For a complex matrix, for which CLBlast has only the product with another matrix.
template <class T>
void symv(cublasHandle_t handle, cublasFillMode_t uplo, int n, CUPORT_BLAS_PRODUCT(T)) {
  require(incx != 0 && incy != 0);
  if (isEmpty({n})) return;
  const Scratch<T> from(handle->stream, n), to(handle->stream, n);
  Matrices<T>::copy(handle->stream, n, strided(x, n, incx), from);
  Matrices<T>::copy(handle->stream, n, strided(y, n, incy), to);
  selfAdjointProduct<T>(clblast::Symm<Native<T>>, handle, CUBLAS_SIDE_LEFT, uplo, n, 1, alpha, A,
                        lda, from.start, n, beta, to.start, n);
  Matrices<T>::copy(handle->stream, n, to, strided(y, n, incy));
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
  if (onlyScales(handle, m, n, alpha, alpha, C, ldc)) return;
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  run(handle, clblast::Trmm<Native<T>>, kColumns, sideOf(side), triangleOf(uplo),
      transposeOf(trans), diagonalOf(diag), m, n, scalar(handle, alpha),
      matrix(A, order, order, lda), matrix(C, m, n, ldc));
}

} // namespace cuport::blas
