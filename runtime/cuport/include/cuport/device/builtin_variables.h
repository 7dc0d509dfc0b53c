// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once
#pragma clang system_header

#include "../../vector_types.h"
#include "common.h"

#include <__clang_cuda_builtin_vars.h>

#define CUPORT_CONVERSIONS(Type)                                                                   \
  __device__ CUPORT_INLINE Type::operator dim3() const { return dim3(x, y, z); }                   \
  __device__ CUPORT_INLINE Type::operator uint3() const { return {x, y, z}; }
CUPORT_CONVERSIONS(__cuda_builtin_threadIdx_t)
CUPORT_CONVERSIONS(__cuda_builtin_blockIdx_t)
CUPORT_CONVERSIONS(__cuda_builtin_blockDim_t)
CUPORT_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef CUPORT_CONVERSIONS
