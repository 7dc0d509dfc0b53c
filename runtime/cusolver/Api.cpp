// cuSOLVER's entry points.
#include "runtime/cusolver/Factors.h"

#include <cusolverDn.h>

using namespace cuport::blas;

struct cusolverDnContext : cublasContext {};

namespace {

template <class Body> cusolverStatus_t solverCall(Body body) {
  switch (guarded(body)) {
  case CUBLAS_STATUS_SUCCESS: return CUSOLVER_STATUS_SUCCESS;
  case CUBLAS_STATUS_NOT_INITIALIZED: return CUSOLVER_STATUS_NOT_INITIALIZED;
  case CUBLAS_STATUS_INVALID_VALUE: return CUSOLVER_STATUS_INVALID_VALUE;
  case CUBLAS_STATUS_NOT_SUPPORTED: return CUSOLVER_STATUS_NOT_SUPPORTED;
  case CUBLAS_STATUS_ALLOC_FAILED: return CUSOLVER_STATUS_ALLOC_FAILED;
  default: return CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

template <class Body> cusolverStatus_t solverCall(cusolverDnHandle_t handle, Body body) {
  return handle ? solverCall(body) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

/// Clears `info`, and tells whether there is work.
bool starts(cublasHandle_t handle, std::initializer_list<int> sizes, int *info) {
  const bool hasWork = !isEmpty(sizes);
  if (info) check(cudaMemsetAsync(info, 0, sizeof(int), handle->stream));
  return hasWork;
}

/// No routine uses its workspace.
template <class T> void workspace(cublasHandle_t, int *size) { deref(size) = 1; }

template <class T> Matrix<T> stored(T *start, int rows, int lead) {
  return elementsOf(start, CUBLAS_OP_N, rows, 0, lead);
}

template <class T>
void potrf(cublasHandle_t handle, cublasFillMode_t fill, int n, T *A, int lda, int *info) {
  // The transpose of an upper factor is the lower one of the transpose.
  const Matrix<T> a =
      elementsOf(A, partOf(fill) == Part::Lower ? CUBLAS_OP_N : CUBLAS_OP_T, n, n, lda);
  if (starts(handle, {n}, info)) Factors<T>{handle}.cholesky(0, n, a, info);
}

template <class T>
void potrs(cublasHandle_t handle, cublasFillMode_t fill, int n, int columns, const T *A, int lda,
           T *B, int ldb, int *info) {
  const Matrix<const T> lower =
      elementsOf(A, partOf(fill) == Part::Lower ? CUBLAS_OP_N : CUBLAS_OP_C, n, n, lda);
  const Matrix<T> b = stored(B, n, ldb);
  if (!starts(handle, {n, columns}, info)) return;
  Factors<T>{handle}.solve(n, columns, {true}, lower, b);
  Factors<T>{handle}.solve(n, columns, {false}, lower.transposed().conjugated(), b);
}

template <class T>
void getrf(cublasHandle_t handle, int m, int n, T *A, int lda, int *pivots, int *info) {
  const Matrix<T> a = stored(A, m, lda);
  if (starts(handle, {m, n}, info)) Factors<T>{handle}.lu(m, 0, n, a, pivots, info);
}

template <class T>
void getrs(cublasHandle_t handle, cublasOperation_t trans, int n, int columns, const T *A, int lda,
           const int *pivots, T *B, int ldb, int *info) {
  const Matrix<const T> lu = elementsOf(A, trans, n, n, lda);
  const Matrix<T> b = stored(B, n, ldb);
  if (!starts(handle, {n, columns}, info)) return;
  solveFactored<T>(
      handle->stream, dim3(n, columns), trans != CUBLAS_OP_N, pivots, b,
      [&](Triangle triangle) { Factors<T>{handle}.solve(n, columns, triangle, lu, b); });
}

template <class T>
void geqrf(cublasHandle_t handle, int m, int n, T *A, int lda, T *tau, int *info) {
  const Matrix<T> a = stored(A, m, lda);
  if (starts(handle, {m, n}, info)) Factors<T>{handle}.qr(m, n, a, tau);
}

template <class T>
void ormqr(cublasHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,
           int k, const T *A, int lda, const T *tau, T *C, int ldc, int *info) {
  const bool isAdjoint = trans != CUBLAS_OP_N;
  const int order = isLeft(side) ? m : n;
  require(k <= order && (!isAdjoint || trans == (kIsComplex<T> ? CUBLAS_OP_C : CUBLAS_OP_T)));
  const Matrix<const T> vectors = stored(A, order, lda), weights{tau, 1, 0, 0, isAdjoint};
  const Matrix<T> c = stored(C, m, ldc);
  if (!starts(handle, {m, n, k}, info)) return;
  if (isLeft(side))
    Steps<T>::reflect(handle->stream, dim3(m, n), k, isAdjoint, vectors, weights, c);
  else
    Steps<T>::reflect(handle->stream, dim3(n, m), k, !isAdjoint, vectors.conjugated(), weights,
                      c.transposed());
}

template <class T>
void orgqr(cublasHandle_t handle, int m, int n, int k, T *A, int lda, const T *tau, int *info) {
  require(0 <= k && k <= n && n <= m);
  const Matrix<T> a = stored(A, m, lda);
  if (!starts(handle, {m, n}, info)) return;
  const Scratch<T> q(handle->stream, m, n);
  Matrices<T>::makeIdentity(handle->stream, dim3(m, n), q.start);
  Steps<T>::reflect(handle->stream, dim3(m, n), k, false, a, {tau}, q);
  Matrices<T>::copy(handle->stream, dim3(m, n), q, a);
}

} // namespace

cusolverStatus_t cusolverGetVersion(int *version) {
  return solverCall([&] { deref(version) = CUSOLVER_VERSION; });
}
cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int *value) {
  return solverCall([&] {
    deref(value) =
        versionPart(property, {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH});
  });
}
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  return solverCall([&] { createHandle(handle); });
}
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return solverCall(handle, [&] { delete handle; });
}
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return solverCall(handle, [&] { handle->stream = stream; });
}
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream) {
  return solverCall(handle, [&] { deref(stream) = handle->stream; });
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define UNPACK(...) __VA_ARGS__
#define DEFINE(name, how, T, arguments, ...)                                                       \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, __VA_ARGS__) {                      \
    return solverCall(handle, [&] { how<T>(handle, UNPACK arguments); });                          \
  }
CUPORT_SOLVER_ROUTINES(DEFINE)
