// The routines that are general products, or sums, of matrices.
#pragma once

#include "runtime/cublas/Listed.h"
#include "runtime/cublas/Multiply.h"

namespace cuport::blas {

template <class T>
void gemmStridedBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_STRIDED_FACTORS(T)) {
  require(k >= 0);
  multiply(handle->stream, {m, n, k, count, handle->allowsTf32()}, scalar(handle, alpha),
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
    multiply(stream, {m, n, k, count, size.allowsTf32}, scalar(handle, alpha), left, right,
             scalar(handle, beta), result);
    result.writeBack();
  });
}

template <class T>
void gemmBatched(cublasHandle_t handle, CUPORT_BLAS_GEMM, CUPORT_BLAS_LISTED_FACTORS(T)) {
  multiplyListed(handle, {m, n, k, count, handle->allowsTf32()}, alpha, A,
                 stepsOf(A, transa, m, k, lda), B, stepsOf(B, transb, k, n, ldb), beta, C,
                 stepsOf(C, CUBLAS_OP_N, m, n, ldc));
}

template <class T>
void gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                        CUPORT_BLAS_STRIDED_FACTORS(T)) {
  const int incx = ldb, incy = ldc;
  require(incx != 0 && incy != 0);
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  const Matrix<const T> a = elementsOf(A, trans, m, n, lda, strideA);
  if (isEmpty({m, n})) return;
  multiply(handle->stream, {m, 1, n, count}, scalar(handle, alpha), a, strided(B, n, incx, strideB),
           scalar(handle, beta), strided(C, m, incy, strideC));
}

template <class T>
void gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, CUPORT_BLAS_PRODUCT(T)) {
  gemvStridedBatched(handle, trans, m, n, alpha, A, lda, 0, x, incx, 0, beta, y, incy, 0, 1);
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

/// Updates a triangle of a symmetric matrix, or of a Hermitian one.
template <class T, bool IsHermitian> class RankUpdate {
public:
  using Beta = std::conditional_t<IsHermitian, Real<T>, T>;

  RankUpdate(cublasHandle_t handle, cublasFillMode_t uplo, int n, int k, T *C, int ldc)
      : stream(handle->stream), part(partOf(uplo)), n(n), k(k),
        c(elementsOf(C, CUBLAS_OP_N, n, n, ldc)) {
    require(n >= 0 && k >= 0);
  }

  Matrix<const T> factor(const T *start, cublasOperation_t trans, int lead) const {
    require(!kIsComplex<T> || trans != (IsHermitian ? CUBLAS_OP_T : CUBLAS_OP_C));
    return elementsOf(start, trans, n, k, lead);
  }

  void scale(Scalar<Beta> beta) const { Matrices<T>::scale(stream, n, n, beta, c, part, false); }

  /// Adds alpha * a * b', with the transpose or the adjoint.
  void add(Scalar<T> alpha, Matrix<const T> a, Matrix<const T> b) const {
    multiply<T, T>(stream, {n, n, k}, alpha, a,
                   IsHermitian ? b.transposed().conjugated() : b.transposed(), {T{1}}, c, part);
    // Rounding may leave an imaginary part on the diagonal.
    if (IsHermitian) scale({Beta{1}});
  }

private:
  cudaStream_t stream;
  Part part;
  int n, k;
  Matrix<T> c;
};

/// A number that is made from one on the host or on the device.
template <class T> class DerivedScalar : public Scalar<T> {
public:
  /// A real number as a complex one.
  DerivedScalar(cudaStream_t stream, Scalar<Real<T>> real) : copy(stream, real.start ? 1 : 0) {
    this->value = T{real.value}, this->start = copy.start;
    if (!real.start) return;
    check(cudaMemsetAsync(copy.start, 0, sizeof(T), stream));
    Matrices<Real<T>>::copy(stream, 1, {real.start}, copy.template as<Real<T>>());
  }
  /// The conjugate of a complex one.
  DerivedScalar(cudaStream_t stream, Scalar<T> number) : copy(stream, number.start ? 1 : 0) {
    this->value = {number.value.x, -number.value.y}, this->start = copy.start;
    if (number.start)
      Matrices<T>::add(stream, 1, 1, {T{1}}, Matrix<const T>{number.start}.conjugated(), {}, {},
                       copy);
  }

private:
  Scratch<T> copy;
};

#define CUPORT_RANK_UPDATE                                                                         \
  cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k

template <class T> void syrkx(CUPORT_RANK_UPDATE, CUPORT_BLAS_FACTORS(T), bool isBothWays = false) {
  const RankUpdate<T, false> update(handle, uplo, n, k, C, ldc);
  const auto a = update.factor(A, trans, lda), b = update.factor(B, trans, ldb);
  update.scale(scalar(handle, beta));
  update.add(scalar(handle, alpha), a, b);
  if (isBothWays) update.add(scalar(handle, alpha), b, a);
}

template <class T>
void herkx(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *B, int ldb,
           const Real<T> *beta, T *C, int ldc, bool isBothWays = false) {
  const RankUpdate<T, true> update(handle, uplo, n, k, C, ldc);
  const auto a = update.factor(A, trans, lda), b = update.factor(B, trans, ldb);
  update.scale(scalar(handle, beta));
  update.add(scalar(handle, alpha), a, b);
  if (isBothWays) update.add(DerivedScalar<T>(handle->stream, scalar(handle, alpha)), b, a);
}

template <class T> void syr2k(cublasHandle_t handle, auto... arguments) {
  syrkx<T>(handle, arguments..., true);
}
template <class T> void her2k(cublasHandle_t handle, auto... arguments) {
  herkx<T>(handle, arguments..., true);
}

template <class T>
void syrk(CUPORT_RANK_UPDATE, const T *alpha, const T *A, int lda, const T *beta, T *C, int ldc) {
  syrkx(handle, uplo, trans, n, k, alpha, A, lda, A, lda, beta, C, ldc);
}

template <class T>
void herk(CUPORT_RANK_UPDATE, const Real<T> *alpha, const T *A, int lda, const Real<T> *beta, T *C,
          int ldc) {
  const RankUpdate<T, true> update(handle, uplo, n, k, C, ldc);
  const Matrix<const T> a = update.factor(A, trans, lda);
  update.scale(scalar(handle, beta));
  update.add(DerivedScalar<T>(handle->stream, scalar(handle, alpha)), a, a);
}

/// These two serve complex matrices that are symmetric, which CLBlast does not update.
template <class T>
void syr2(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
          const T *y, int incy, T *A, int lda, bool isBothWays = true) {
  require(incx != 0 && incy != 0);
  const RankUpdate<T, false> update(handle, uplo, n, 1, A, lda);
  update.add(scalar(handle, alpha), strided(x, n, incx), strided(y, n, incy));
  if (isBothWays) update.add(scalar(handle, alpha), strided(y, n, incy), strided(x, n, incx));
}

template <class T>
void syr(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,
         T *A, int lda) {
  syr2(handle, uplo, n, alpha, x, incx, x, incx, A, lda, false);
}

template <class T>
void geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
          const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc) {
  if (isEmpty({m, n})) return;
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
