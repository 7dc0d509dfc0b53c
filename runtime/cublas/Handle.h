// A handle's state, and cuBLAS's error model.
#pragma once

#include "runtime/libraries/Calls.h"

#include <cublas_v2.h>
#include <memory>
#include <new>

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

using libraries::check;
using libraries::Temporary;

inline void require(bool holds, cublasStatus_t otherwise = CUBLAS_STATUS_INVALID_VALUE) {
  if (!holds) throw otherwise;
}

template <class T> T &deref(T *pointer) {
  require(pointer);
  return *pointer;
}

/// Runs the body of an entry point.
template <class Body> cublasStatus_t guarded(Body body) {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (cublasStatus_t status) {
    return status;
  } catch (const libraries::RuntimeFailure &failure) {
    return failure.code == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED
                                                     : CUBLAS_STATUS_EXECUTION_FAILED;
  } catch (const std::bad_alloc &) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

template <class Body> cublasStatus_t guarded(cublasHandle_t handle, Body body) {
  return handle ? guarded(body) : CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace cuport::blas
