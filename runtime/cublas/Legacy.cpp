// The state behind cublas.h.
#include "runtime/cublas/Handle.h"

#include <cublas.h>
#include <utility>

using namespace cuport::blas;

namespace {

thread_local cublasStatus lastStatus = CUBLAS_STATUS_SUCCESS;

} // namespace

cublasHandle_t cuportLegacyHandle() {
  // Never destroyed: the driver may be gone by then.
  static auto *const handle = new cublasContext;
  return handle;
}
void cuportLegacyNote(cublasStatus status) { lastStatus = status; }
cublasStatus cublasGetError() { return std::exchange(lastStatus, CUBLAS_STATUS_SUCCESS); }

cublasStatus cublasInit() {
  return cudaFree(nullptr) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
cublasStatus cublasShutdown() { return cublasSetKernelStream(nullptr); }
cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream(cuportLegacyHandle(), stream);
}

cublasStatus cublasAlloc(int n, int size, void **memory) {
  return guarded([&] {
    require(n > 0 && size > 0 && memory);
    check(cudaMalloc(memory, size_t(n) * size));
  });
}
cublasStatus cublasFree(void *memory) {
  return guarded([&] { check(cudaFree(memory)); });
}
