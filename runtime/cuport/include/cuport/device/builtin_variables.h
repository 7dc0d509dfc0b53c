// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once
#pragma clang system_header

#include "../../vector_types.h"
#include "common.h"

// Plain variables, as in nvcc, so that they can be copied and bound to references. The translator
// gives them their values.
extern "C" {
extern const __device__ __attribute__((weak)) uint3 threadIdx, blockIdx;
extern const __device__ __attribute__((weak)) dim3 blockDim, gridDim;
}

__device__ const int warpSize = 32;
