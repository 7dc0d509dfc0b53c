// The entry points whose names carry their type.
#include "runtime/cublas/Level1.h"
#include "runtime/cublas/Level2.h"
#include "runtime/cublas/Level3.h"

#define UNPACK(...) __VA_ARGS__
#define DEFINE(name, how, T, arguments, ...)                                                       \
  cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__) {                                \
    return cuport::blas::guarded(handle, [&] { cuport::blas::how<T>(handle, UNPACK arguments); }); \
  }
CUPORT_BLAS_ROUTINES(DEFINE)
