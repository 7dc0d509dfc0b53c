// A kernel for work that treats each element alone.
#pragma once

#include "runtime/libraries/Calls.h"

#include <algorithm>

namespace cuport::libraries {

template <class Work> __global__ void forEachElement(size_t columns, size_t rows, Work work) {
  const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  for (size_t row = blockIdx.y; row < rows; row += gridDim.y) work(column, row);
}

/// Calls `work(i, j)` on the device; neighbouring threads get neighbouring `i`.
template <class Work> void forEach(size_t count, size_t repeats, cudaStream_t stream, Work work) {
  constexpr unsigned kThreads = 128;
  constexpr size_t kMostRows = 65535;
  if (count == 0 || repeats == 0) return;
  void *arguments[] = {&count, &repeats, &work};
  const dim3 grid((count + kThreads - 1) / kThreads, std::min(repeats, kMostRows));
  check(cudaLaunchKernel(forEachElement<Work>, grid, kThreads, arguments, 0, stream));
}

} // namespace cuport::libraries
