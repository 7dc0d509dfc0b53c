// Elements whose type is told at run time, as floats. One file of a library includes this.
#pragma once

#include "runtime/libraries/Numbers.cuh"

#include <cuda_fp8.h>

namespace cuport::libraries {

__device__ long long indexOf(const AnyMatrix &matrix, size_t i, unsigned j, unsigned batch) {
  return i * matrix.rowStep + j * matrix.columnStep + batch * matrix.batchStep;
}

__device__ float load(const AnyMatrix &from, size_t i, unsigned j, unsigned batch) {
  const long long index = indexOf(from, i, j, batch);
  switch (from.type) {
  case CUDA_R_16F: return static_cast<const __half *>(from.start)[index];
  case CUDA_R_16BF: return static_cast<const __nv_bfloat16 *>(from.start)[index];
  case CUDA_R_8F_E4M3: return float(static_cast<const __nv_fp8_e4m3 *>(from.start)[index]);
  case CUDA_R_8F_E5M2: return float(static_cast<const __nv_fp8_e5m2 *>(from.start)[index]);
  case CUDA_R_8I: return static_cast<const signed char *>(from.start)[index];
  default: return static_cast<const float *>(from.start)[index];
  }
}

__device__ void store(const AnyMatrix &to, size_t i, unsigned j, unsigned batch, float value) {
  const long long index = indexOf(to, i, j, batch);
  if (to.type == CUDA_R_16F) static_cast<__half *>(to.start)[index] = value;
  else if (to.type == CUDA_R_16BF) static_cast<__nv_bfloat16 *>(to.start)[index] = value;
  else static_cast<float *>(to.start)[index] = value;
}

void convert(cudaStream_t stream, dim3 size, const AnyMatrix &from, const AnyMatrix &to) {
  forEach(
      size, stream, [] __device__(size_t i, unsigned j, unsigned batch, AnyMatrix from, AnyMatrix to) { store(to, i, j, batch, load(from, i, j, batch)); },
      from, to);
}

} // namespace cuport::libraries
