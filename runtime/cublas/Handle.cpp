// Handles, their settings, and copies.
#include "runtime/cublas/Handle.h"

using namespace cuport::blas;

namespace {

cublasStatus_t copyMatrix(int rows, int columns, int size, const void *from, int fromLead, void *to,
                          int toLead, const cudaStream_t *stream) {
  if (rows < 0 || columns < 0 || size <= 0 || fromLead <= 0 || toLead <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t bytes = size;
  const cudaError_t code =
      stream ? cudaMemcpy2DAsync(to, toLead * bytes, from, fromLead * bytes, rows * bytes, columns,
                                 cudaMemcpyDefault, *stream)
             : cudaMemcpy2D(to, toLead * bytes, from, fromLead * bytes, rows * bytes, columns,
                            cudaMemcpyDefault);
  return code == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

cublasStatus_t copyVector(int n, int size, const void *x, int incx, void *y, int incy,
                          const cudaStream_t *stream) {
  if (incx == 1 && incy == 1 && n > 0) return copyMatrix(n, 1, size, x, n, y, n, stream);
  return copyMatrix(1, n, size, x, incx, y, incy, stream);
}

struct StatusText {
  cublasStatus_t status;
  const char *name;
  const char *meaning;
};

StatusText textOf(cublasStatus_t status) {
#define STATUS(name, meaning) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning}
  constexpr StatusText kTexts[] = {
      STATUS(SUCCESS, "success"),
      STATUS(NOT_INITIALIZED, "there is no handle, or no device"),
      STATUS(ALLOC_FAILED, "out of memory"),
      STATUS(INVALID_VALUE, "an argument is invalid"),
      STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      STATUS(MAPPING_ERROR, "a copy failed"),
      STATUS(EXECUTION_FAILED, "the work could not run"),
      STATUS(INTERNAL_ERROR, "an internal error"),
      STATUS(NOT_SUPPORTED, "these types or options are not supported"),
      STATUS(LICENSE_ERROR, "a licence is missing"),
  };
#undef STATUS
  for (const StatusText &text : kTexts)
    if (text.status == status) return text;
  return {status, "<unknown>", "<unknown>"};
}

} // namespace

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  return guarded([&] { createHandle(handle); });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return guarded(handle, [&] { delete handle; });
}
cublasStatus_t cublasGetVersion(cublasHandle_t, int *version) {
  return guarded([&] { deref(version) = CUBLAS_VERSION; });
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return guarded(handle, [&] { handle->stream = stream; });
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
  return guarded(handle, [&] { deref(stream) = handle->stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return guarded(handle, [&] {
    require(mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE);
    handle->pointerMode = mode;
  });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return guarded(handle, [&] { deref(mode) = handle->pointerMode; });
}

// These only permit shortcuts or lend memory, and none is taken.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return guarded(handle, [&] { handle->mathMode = mode; });
}
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return guarded(handle, [&] { handle->atomicsMode = mode; });
}
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *, size_t) {
  return guarded(handle, [] {});
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return guarded(handle, [&] { deref(mode) = handle->mathMode; });
}
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
  return guarded(handle, [&] { deref(mode) = handle->atomicsMode; });
}
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value) {
  return guarded([&] {
    deref(value) = versionPart(property, {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH});
  });
}
const char *cublasGetStatusName(cublasStatus_t status) { return textOf(status).name; }
const char *cublasGetStatusString(cublasStatus_t status) { return textOf(status).meaning; }

// Addresses tell the direction of a copy.
#define COPIES(way)                                                                                \
  cublasStatus_t cublas##way##Vector(int n, int size, const void *x, int incx, void *y,            \
                                     int incy) {                                                   \
    return copyVector(n, size, x, incx, y, incy, nullptr);                                         \
  }                                                                                                \
  cublasStatus_t cublas##way##VectorAsync(int n, int size, const void *x, int incx, void *y,       \
                                          int incy, cudaStream_t stream) {                         \
    return copyVector(n, size, x, incx, y, incy, &stream);                                         \
  }                                                                                                \
  cublasStatus_t cublas##way##Matrix(int rows, int columns, int size, const void *A, int lda,      \
                                     void *B, int ldb) {                                           \
    return copyMatrix(rows, columns, size, A, lda, B, ldb, nullptr);                               \
  }                                                                                                \
  cublasStatus_t cublas##way##MatrixAsync(int rows, int columns, int size, const void *A, int lda, \
                                          void *B, int ldb, cudaStream_t stream) {                 \
    return copyMatrix(rows, columns, size, A, lda, B, ldb, &stream);                               \
  }
COPIES(Set)
COPIES(Get)

// Objects that were compiled with NVIDIA's header call these by another name.
#define SECOND_NAME(name) [[gnu::alias(#name)]] decltype(name) name##Again __asm__(#name "_v2");
extern "C" {
SECOND_NAME(cublasCreate)
SECOND_NAME(cublasDestroy)
SECOND_NAME(cublasGetVersion)
SECOND_NAME(cublasSetStream)
SECOND_NAME(cublasGetStream)
SECOND_NAME(cublasSetPointerMode)
SECOND_NAME(cublasGetPointerMode)
SECOND_NAME(cublasSetWorkspace)
}
