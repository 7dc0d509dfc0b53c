// The routines for systems of equations that CLBlast lacks.
#pragma once

#include "runtime/cublas/Products.h"
#include "runtime/cublas/Solves.h"

namespace cuport::blas {

/// The triangle once `trans` is applied.
inline Triangle triangleAfter(CUPORT_BLAS_TRIANGLE, int band = INT_MAX) {
  require(diag == CUBLAS_DIAG_UNIT || diag == CUBLAS_DIAG_NON_UNIT);
  return {(partOf(uplo) == Part::Lower) == (trans == CUBLAS_OP_N), diag == CUBLAS_DIAG_UNIT, band};
}

template <class T>
void tbsv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, int k, const T *A, int lda, T *x,
          int incx) {
  require(incx != 0 && k >= 0 && lda > k);
  // Each column of a band is stored one place higher than the last.
  const T *diagonal = partOf(uplo) == Part::Upper ? A + k : A;
  if (!isEmpty({n}))
    Solves<T>::solve(handle->stream, n, triangleAfter(uplo, trans, diag, k),
                     elementsOf(diagonal, trans, 0, 0, lda - 1), strided(x, n, incx));
}

template <class T>
void tpsv(cublasHandle_t handle, CUPORT_BLAS_TRIANGLE, int n, const T *A, T *x, int incx) {
  require(incx != 0);
  if (isEmpty({n})) return;
  const Scratch<T> full(handle->stream, n, n);
  tpttr(handle, uplo, n, A, full.start, n);
  Solves<T>::solve(handle->stream, n, triangleAfter(uplo, trans, diag),
                   elementsOf(full.start, trans, n, n, n), strided(x, n, incx));
}

template <class T>
void solveOnSide(cublasHandle_t handle, cublasSideMode_t side, Triangle triangle, dim3 size,
                 const T *alpha, Matrix<const T> a, Matrix<T> b) {
  const Scalar<T> factor = scalar(handle, alpha);
  // A batch here has no gaps, so it is also one wide matrix.
  Matrices<T>::scale(handle->stream, size.x, size.y * size.z, factor, b, Part::All, false);
  if (isKnownZero(factor)) return;
  if (isLeft(side)) return Solves<T>::solve(handle->stream, size, triangle, a, b);
  triangle.isLower = !triangle.isLower;
  Solves<T>::solve(handle->stream, dim3(size.y, size.x, size.z), triangle, a.transposed(),
                   b.transposed());
}

template <class T>
void trsmBatched(cublasHandle_t handle, cublasSideMode_t side, CUPORT_BLAS_TRIANGLE, int m, int n,
                 const T *alpha, const T *const *A, int lda, T *const *B, int ldb, int count) {
  const int order = isLeft(side) ? m : n;
  if (isEmpty({m, n, count})) return;
  inRuns(count, 1LL * order * order + 1LL * m * n, [&](int first, int own) {
    const Listed<const T> a(handle->stream, dim3(order, order, own), A + first,
                            stepsOf(A, trans, order, order, lda));
    const Listed<T> b(handle->stream, dim3(m, n, own), B + first,
                      stepsOf(B, CUBLAS_OP_N, m, n, ldb));
    solveOnSide(handle, side, triangleAfter(uplo, trans, diag), dim3(m, n, own), alpha, a, b);
    b.writeBack();
  });
}

/// Null stays null.
template <class Int> Int *skip(Int *start, long long count) {
  return start ? start + count : nullptr;
}

template <class T>
void getrfBatched(cublasHandle_t handle, int n, T *const *A, int lda, int *pivots, int *info,
                  int count) {
  if (isEmpty({n, count})) return;
  inRuns(count, 1LL * n * n, [&](int first, int own) {
    const Listed<T> a(handle->stream, dim3(n, n, own), A + first,
                      stepsOf(A, CUBLAS_OP_N, n, n, lda));
    Solves<T>::factorLu(handle->stream, dim3(n, n, own), a, skip(pivots, 1LL * first * n),
                        skip(info, first));
    a.writeBack();
  });
}

/// `lu` holds the factors, transposed or not.
template <class T>
void solveFactored(cudaStream_t stream, dim3 size, bool isTransposed, Matrix<const T> lu,
                   const int *pivots, Matrix<T> b) {
  solveFactored(stream, size, isTransposed, pivots, b,
                [&](Triangle triangle) { Solves<T>::solve(stream, size, triangle, lu, b); });
}

/// Reports the first bad argument as LAPACK does, from pairs of its number and whether it is right.
inline void checkArguments(int *info, std::initializer_list<std::pair<int, bool>> checks) {
  deref(info) = 0;
  for (const auto &[number, isRight] : checks)
    if (!isRight && *info == 0) *info = -number;
  require(*info == 0);
}

template <class T>
void getrsBatched(cublasHandle_t handle, cublasOperation_t trans, int n, int columns,
                  const T *const *A, int lda, const int *pivots, T *const *B, int ldb, int *info,
                  int count) {
  checkArguments(info, {{2, n >= 0}, {3, columns >= 0}, {5, lda >= n}, {8, ldb >= n}});
  if (isEmpty({n, columns, count})) return;
  inRuns(count, (1LL * n + columns) * n, [&](int first, int own) {
    const dim3 size(n, columns, own);
    const Listed<const T> lu(handle->stream, dim3(n, n, own), A + first,
                             stepsOf(A, trans, n, n, lda));
    const Listed<T> b(handle->stream, size, B + first, stepsOf(B, CUBLAS_OP_N, n, columns, ldb));
    solveFactored(handle->stream, size, trans != CUBLAS_OP_N, lu, skip(pivots, 1LL * first * n), b);
    b.writeBack();
  });
}

/// With `isFactored`, A and `pivots` come from getrfBatched.
template <class T>
void getriBatched(cublasHandle_t handle, int n, const T *const *A, int lda, const int *pivots,
                  T *const *C, int ldc, int *info, int count, bool isFactored = true) {
  if (isEmpty({n, count})) return;
  require(info);
  cudaStream_t stream = handle->stream;
  inRuns(count, 2LL * n * n, [&](int first, int own) {
    const dim3 size(n, n, own);
    const Listed<const T> lu(stream, size, A + first, stepsOf(A, CUBLAS_OP_N, n, n, lda));
    const Listed<T> c(stream, size, C + first, stepsOf(C, CUBLAS_OP_N, n, n, ldc),
                      Listed<T>::OnlyWritten);
    const Scratch<int> ownPivots(stream, isFactored ? 0 : n, own);
    if (!isFactored)
      Solves<T>::factorLu(stream, size, lu.template as<T>(), ownPivots.start, nullptr);
    Solves<T>::findZero(stream, n, own, lu, info + first);
    Matrices<T>::makeIdentity(stream, size, c.start);
    solveFactored(stream, size, false, lu,
                  isFactored ? skip(pivots, 1LL * first * n) : ownPivots.start, c);
    c.writeBack();
  });
}

template <class T>
void matinvBatched(cublasHandle_t handle, int n, const T *const *A, int lda, T *const *C, int ldc,
                   int *info, int count) {
  // That is cuBLAS's limit.
  require(n <= 32);
  getriBatched(handle, n, A, lda, nullptr, C, ldc, info, count, false);
}

template <class T>
void geqrfBatched(cublasHandle_t handle, int m, int n, T *const *A, int lda, T *const *Tau,
                  int *info, int count) {
  checkArguments(info, {{1, m >= 0}, {2, n >= 0}, {4, lda >= m}});
  if (isEmpty({m, n, count})) return;
  inRuns(count, 1LL * m * n, [&](int first, int own) {
    const dim3 size(m, n, own);
    const Listed<T> a(handle->stream, size, A + first, stepsOf(A, CUBLAS_OP_N, m, n, lda));
    const Listed<T> tau(handle->stream, dim3(std::min(m, n), 1, own), Tau + first, {},
                        Listed<T>::OnlyWritten);
    Solves<T>::factorQr(handle->stream, size, a, tau, 0, {});
    a.writeBack(), tau.writeBack();
  });
}

template <class T>
void gelsBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n, int columns,
                 T *const *A, int lda, T *const *C, int ldc, int *info, int *deviceInfo,
                 int count) {
  checkArguments(info, {{2, m >= 0}, {3, n >= 0}, {4, columns >= 0}, {6, lda >= m}, {8, ldc >= m}});
  // cuBLAS has only this case too.
  require(trans == CUBLAS_OP_N && m >= n, CUBLAS_STATUS_NOT_SUPPORTED);
  if (isEmpty({n, columns, count})) return;
  cudaStream_t stream = handle->stream;
  inRuns(count, (1LL * n + columns) * m, [&](int first, int own) {
    const Listed<T> a(stream, dim3(m, n, own), A + first, stepsOf(A, trans, m, n, lda));
    const Listed<T> c(stream, dim3(m, columns, own), C + first, stepsOf(C, trans, m, columns, ldc));
    Solves<T>::factorQr(stream, dim3(m, n, own), a, Scratch<T>(stream, n, 1, own), columns, c);
    if (deviceInfo) Solves<T>::findZero(stream, n, own, a, deviceInfo + first);
    Solves<T>::solve(stream, dim3(n, columns, own), {false}, a, c);
    a.writeBack(), c.writeBack();
  });
}

} // namespace cuport::blas
