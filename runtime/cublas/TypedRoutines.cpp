// The entry points whose names carry their type.
#include "runtime/cublas/Level1.h"
#include "runtime/cublas/Level2.h"
#include "runtime/cublas/Level3.h"
#include "runtime/cublas/Systems.h"

#define UNPACK(...) __VA_ARGS__
#define DEFINE(name, how, T, arguments, ...)                                                       \
  cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__) {                                \
    return cuport::blas::guarded(handle, [&] { cuport::blas::how<T>(handle, UNPACK arguments); }); \
  }                                                                                                \
  [[gnu::alias("cublas" #name)]] decltype(cublas##name) cublas##name##_v2;
CUPORT_BLAS_ROUTINES(DEFINE)
