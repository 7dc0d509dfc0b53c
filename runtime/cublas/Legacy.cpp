// The state behind cublas.h.
#include "runtime/cublas/Handle.h"

#include <cublas.h>
#include <utility>

using namespace cuport::blas;

namespace {

cublasContext processHandle;
thread_local cublasStatus lastStatus = CUBLAS_STATUS_SUCCESS;

} // namespace

cublasHandle_t cuportLegacyHandle() { return &processHandle; }
void cuportLegacyNote(cublasStatus status) { lastStatus = status; }
cublasStatus cublasGetError() { return std::exchange(lastStatus, CUBLAS_STATUS_SUCCESS); }

cublasStatus cublasInit() {
  return cudaFree(nullptr) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
cublasStatus cublasShutdown() { return cublasSetKernelStream(nullptr); }
cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream(&processHandle, stream);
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
