// A handle's state, and cuBLAS's error model.
#pragma once

#include "runtime/libraries/Calls.h"

#include <cublas_v2.h>
#include <memory>

namespace cuport::blas {
class ProductRoom;
std::shared_ptr<ProductRoom> makeProductRoom();
} // namespace cuport::blas

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  std::shared_ptr<cuport::blas::ProductRoom> room = cuport::blas::makeProductRoom();
};

namespace cuport::blas {

using namespace libraries;

template <class Context> void createHandle(Context **handle) {
  require(cudaFree(nullptr) == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
  Context *&created = deref(handle);
  created = new Context;
}

template <class Body> cublasStatus_t guarded(Body body) {
  return statusOf<CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED,
                  CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_EXECUTION_FAILED>(body);
}

template <class Body> cublasStatus_t guarded(cublasHandle_t handle, Body body) {
  return handle ? guarded(body) : CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace cuport::blas
