// Launches a library's work, given as a device lambda and the views of memory that it takes.
#pragma once

#include "runtime/libraries/Calls.h"

#include <algorithm>
#include <tuple>

namespace cuport::libraries {

constexpr unsigned kMostThreads = 256;

/// A view is a struct whose one pointer is `start`. That travels as an argument of its own, since
/// on some devices only such a pointer can reach managed and pinned memory.
template <unsigned kBound, class Body, class... Views>
__global__ void __launch_bounds__(kBound) libraryKernel(Body body, Views... views, decltype(Views::start)... starts) {
  ((views.start = starts), ...);
  body(views...);
}

/// Calls `body(views...)` in each thread.
template <unsigned kBound = kMostThreads, class Body, class... Views> void launch(dim3 grid, unsigned threads, cudaStream_t stream, Body body, Views... views) {
  std::tuple<decltype(Views::start)...> starts{views.start...};
  ((views.start = nullptr), ...);
  std::apply(
      [&](auto &...each) {
        void *arguments[] = {&body, &views..., &each...};
        check(cudaLaunchKernel(libraryKernel<kBound, Body, Views...>, grid, threads, arguments, 0, stream));
      },
      starts);
}

constexpr size_t partsOf(size_t whole, size_t part) { return (whole + part - 1) / part; }

/// Calls `work(i, j, batch, views...)` for each index below `extent`; neighbouring threads get neighbouring `i`.
template <class Work, class... Views> void forEach(dim3 extent, cudaStream_t stream, Work work, Views... views) {
  constexpr unsigned kMostBlocks = 65535;
  if (!extent.x || !extent.y || !extent.z) return;
  const unsigned threads = extent.x <= 32 ? 32 : extent.x <= 4096 ? 128 : kMostThreads;
  for (unsigned z = 0; z < extent.z; z += kMostBlocks)
    for (unsigned y = 0; y < extent.y; y += kMostBlocks)
      launch(
          dim3(partsOf(extent.x, threads), std::min(extent.y - y, kMostBlocks), std::min(extent.z - z, kMostBlocks)), threads, stream,
          [=, count = extent.x] __device__(Views... own) {
            const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (i < count) work(i, y + blockIdx.y, z + blockIdx.z, own...);
          },
          views...);
}

} // namespace cuport::libraries
