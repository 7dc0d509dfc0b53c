// General products, and the routines that are made from them or from sums of elements.
#pragma once

#include "runtime/cublas/Level3.h"
#include "runtime/cublas/Listed.h"
#include "runtime/cublas/Multiply.h"

namespace cuport::blas {

template <class T>
void gemmStridedBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_STRIDED_FACTORS(T)) {
  require(k >= 0);
  multiply(handle, {m, n, k, count}, scalar(handle, alpha),
           elementsOf(A, transa, m, k, lda, strideA), elementsOf(B, transb, k, n, ldb, strideB),
           scalar(handle, beta), elementsOf(C, CUBLAS_OP_N, m, n, ldc, strideC));
}

template <class T> void gemm(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_FACTORS(T)) {
  gemmStridedBatched(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0,
                     1);
}

/// `a`, `b` and `c` have only steps.
template <class T>
void multiplyListed(cublasHandle_t handle, ProductSize size, const T *alpha, const T *const *A,
                    Matrix<const T> a, const T *const *B, Matrix<const T> b, const T *beta,
                    T *const *C, Matrix<T> c) {
  const int m = size.m, n = size.n, k = size.k;
  require(k >= 0);
  if (isEmpty({m, n, size.count})) return;
  cudaStream_t stream = handle->stream;
  const auto use = isKnownZero(scalar(handle, beta)) ? Listed<T>::OnlyWritten : Listed<T>::Read;
  inRuns(size.count, (1LL * m + n) * k + 1LL * m * n, [&](int first, int count) {
    const Listed<const T> left(stream, dim3(m, k, count), A + first, a);
    const Listed<const T> right(stream, dim3(k, n, count), B + first, b);
    const Listed<T> result(stream, dim3(m, n, count), C + first, c, use);
    multiply<T>(handle, {m, n, k, count}, scalar(handle, alpha), left, right, scalar(handle, beta),
                result);
    result.writeBack();
  });
}

template <class T>
void gemmBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_LISTED_FACTORS(T)) {
  multiplyListed(handle, {m, n, k, count}, alpha, A, stepsOf(A, transa, m, k, lda), B,
                 stepsOf(B, transb, k, n, ldb), beta, C, stepsOf(C, CUBLAS_OP_N, m, n, ldc));
}

template <class T>
void gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                        CUPORT_BLAS_STRIDED_FACTORS(T)) {
  const int incx = ldb, incy = ldc;
  require(incx != 0 && incy != 0);
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  const Matrix<const T> a = elementsOf(A, trans, m, n, lda, strideA);
  if (isEmpty({m, n})) return;
  cudaStream_t stream = handle->stream;
  const Scratch<T> x(stream, n, 1, count), y(stream, m, 1, count);
  const Matrix<T> given = strided(C, m, incy, strideC);
  Matrices<T>::copy(stream, dim3(n, 1, count), strided(B, n, incx, strideB), x);
  Matrices<T>::copy(stream, dim3(m, 1, count), given, y);
  multiply<T>(handle, {m, 1, n, count}, scalar(handle, alpha), a, x, scalar(handle, beta), y);
  Matrices<T>::copy(stream, dim3(m, 1, count), y, given);
}

template <class T>
void gemvBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                 CUPORT_BLAS_LISTED_FACTORS(T)) {
  const int incx = ldb, incy = ldc;
  require(incx != 0 && incy != 0);
  require(incx > 0 && incy > 0, CUBLAS_STATUS_NOT_SUPPORTED);
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  if (!isEmpty({m, n}))
    multiplyListed(handle, {m, 1, n, count}, alpha, A, stepsOf(A, trans, m, n, lda), B,
                   {nullptr, incx}, beta, C, {nullptr, incy});
}

/// Updates a triangle of C with the product of A and the transpose, or the adjoint, of B.
template <class T, class Beta>
void syrkx(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *B, int ldb,
           const Beta *beta, T *C, int ldc) {
  constexpr bool kIsHermitian = !std::is_same_v<T, Beta>;
  require(k >= 0 && (!kIsComplex<T> || trans != (kIsHermitian ? CUBLAS_OP_T : CUBLAS_OP_C)));
  if (isEmpty({n})) return;
  cudaStream_t stream = handle->stream;
  const Matrix<const T> a = elementsOf(A, trans, n, k, lda);
  const Matrix<const T> b = elementsOf(B, trans, n, k, ldb).transposed();
  const Matrix<T> c = elementsOf(C, CUBLAS_OP_N, n, n, ldc);
  const Scratch<T> whole(stream, n, n);
  Matrices<T>::scale(stream, n, n, scalar(handle, beta), c, partOf(uplo), false);
  Matrices<T>::copy(stream, dim3(n, n), c, whole);
  multiply<T>(handle, {n, n, k}, scalar(handle, alpha), a, kIsHermitian ? b.conjugated() : b,
              {T{1}}, whole);
  Matrices<T>::copy(stream, dim3(n, n), whole, c, partOf(uplo));
  // That clears what rounding left of an imaginary part on the diagonal.
  if (kIsHermitian) Matrices<T>::scale(stream, n, n, Scalar<Beta>{Beta{1}}, c, partOf(uplo), false);
}

/// These three serve complex matrices that are symmetric, for which CLBlast has only level 3.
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

template <class T>
void syr2(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
          const T *y, int incy, T *A, int lda) {
  require(incx != 0 && incy != 0);
  if (isEmpty({n})) return;
  const Scratch<T> both(handle->stream, n, 2);
  Matrices<T>::copy(handle->stream, n, strided(x, n, incx), both);
  Matrices<T>::copy(handle->stream, n, strided(y, n, incy), both.from(0, 1));
  run(handle, clblast::Syr2k<Native<T>>, kColumns, triangleOf(uplo), clblast::Transpose::kNo, n, 1,
      scalar(handle, alpha), matrix<const T>(both.start, n, 1, n),
      matrix<const T>(both.start + n, n, 1, n), Scalar<T>{T{1}}, matrix(A, n, n, lda));
}

template <class T>
void syr(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
         T *A, int lda) {
  require(incx != 0);
  if (isEmpty({n})) return;
  const Scratch<T> column(handle->stream, n);
  Matrices<T>::copy(handle->stream, n, strided(x, n, incx), column);
  run(handle, clblast::Syrk<Native<T>>, kColumns, triangleOf(uplo), clblast::Transpose::kNo, n, 1,
      scalar(handle, alpha), matrix<const T>(column.start, n, 1, n), Scalar<T>{T{1}},
      matrix(A, n, n, lda));
}

template <class T>
void geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc) {
  if (isEmpty({m, n})) return;
  require((A || isKnownZero(scalar(handle, alpha)) || handle->pointerMode) &&
          (B || isKnownZero(scalar(handle, beta)) || handle->pointerMode));
  require((A != C || (transa == CUBLAS_OP_N && lda == ldc)) &&
          (B != C || (transb == CUBLAS_OP_N && ldb == ldc)));
  Matrices<T>::add(handle->stream, m, n, scalar(handle, alpha), elementsOf(A, transa, m, n, lda),
                   scalar(handle, beta), elementsOf(B, transb, m, n, ldb),
                   elementsOf(C, CUBLAS_OP_N, m, n, ldc));
}

template <class T>
void dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *A, int lda,
          const T *x, int incx, T *C, int ldc) {
  if (isEmpty({m, n})) return;
  Matrices<T>::multiplyElements(handle->stream, m, n, elementsOf(A, CUBLAS_OP_N, m, n, lda),
                                isLeft(side) ? strided(x, m, incx)
                                             : strided(x, n, incx).transposed(),
                                elementsOf(C, CUBLAS_OP_N, m, n, ldc));
}

template <class T>
void tpttr(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *AP, T *A, int lda) {
  if (!isEmpty({n}))
    Matrices<T>::repack(handle->stream, n, partOf(uplo), false,
                        elementsOf(A, CUBLAS_OP_N, n, n, lda), const_cast<T *>(AP));
}

template <class T>
void trttp(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *A, int lda, T *AP) {
  if (!isEmpty({n}))
    Matrices<T>::repack(handle->stream, n, partOf(uplo), true,
                        elementsOf(const_cast<T *>(A), CUBLAS_OP_N, n, n, lda), AP);
}

} // namespace cuport::blas
