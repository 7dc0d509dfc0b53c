// cuBLASXt: the matrices are copied whole to one device.
#include "runtime/cublas/Views.h"

#include <climits>
#include <cublasXt.h>

using namespace cuport::blas;

struct cublasXtContext {
  int device = -1;
  /// Only a hint.
  int blockSide = 1024;
};

namespace {

/// Makes a device current while it lives.
class OnDevice {
public:
  explicit OnDevice(int device) {
    check(cudaGetDevice(&former));
    check(cudaSetDevice(device));
  }
  OnDevice(const OnDevice &) = delete;
  ~OnDevice() { cudaSetDevice(former); }

private:
  int former = 0;
};

template <class T> struct DeviceCopy : Scratch<T> {
  DeviceCopy(const T *from, cublasOperation_t trans, size_t m, size_t n, size_t lead)
      : Scratch<T>(nullptr, trans == CUBLAS_OP_N ? m : n, trans == CUBLAS_OP_N ? n : m),
        lead(static_cast<int>(this->columnStep)) {
    require(lead >= size_t(this->lead));
    const size_t width = this->lead * sizeof(T);
    check(cudaMemcpy2D(this->start, width, from, lead * sizeof(T), width,
                       trans == CUBLAS_OP_N ? n : m, cudaMemcpyDefault));
  }

  int lead;
};

} // namespace

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle) {
  return guarded([&] {
    cublasXtHandle_t &created = deref(handle);
    created = new cublasXtContext;
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return guarded([&] { delete &deref(handle); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices) {
  return guarded([&] {
    int present = 0;
    check(cudaGetDeviceCount(&present));
    require(count > 0 && devices);
    for (int i = 0; i < count; ++i) require(devices[i] >= 0 && devices[i] < present);
    deref(handle).device = devices[0];
  });
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side) {
  return guarded([&] {
    require(side > 0);
    deref(handle).blockSide = side;
  });
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *side) {
  return guarded([&] { deref(side) = deref(handle).blockSide; });
}

#define DEFINE(P, T)                                                                               \
  CUPORT_BLAS_XT_GEMM(P, T) {                                                                      \
    return guarded([&] {                                                                           \
      require(handle && handle->device >= 0, CUBLAS_STATUS_NOT_INITIALIZED);                       \
      require(std::max({m, n, k}) <= INT_MAX, CUBLAS_STATUS_NOT_SUPPORTED);                        \
      const OnDevice chosen(handle->device);                                                       \
      const DeviceCopy<T> a(A, transa, m, k, lda), b(B, transb, k, n, ldb);                        \
      const DeviceCopy<T> c(C, CUBLAS_OP_N, m, n, ldc);                                            \
      cublasContext plain;                                                                         \
      const cublasStatus_t status =                                                                \
          cublas##P##gemm(&plain, transa, transb, int(m), int(n), int(k), alpha, a.start, a.lead,  \
                          b.start, b.lead, beta, c.start, c.lead);                                 \
      require(status == CUBLAS_STATUS_SUCCESS, status);                                            \
      check(cudaMemcpy2D(C, ldc * sizeof(T), c.start, m * sizeof(T), m * sizeof(T), n,             \
                         cudaMemcpyDefault));                                                      \
    });                                                                                            \
  }
DEFINE(S, float)
DEFINE(D, double)
DEFINE(C, cuComplex)
DEFINE(Z, cuDoubleComplex)
