// The source of the images and the trace beside it. It uses all that kernels share with the
// runtime.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>

struct Line {
  char label;
  int slope;
  long long offset;
};

__constant__ int table[4] = {10, 20, 30, 40};
__device__ const int *chosen = table + 2;

extern "C" __global__ void reverse(int *out, Line line) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = line.slope * (blockIdx.x * blockDim.x + threadIdx.x) + line.offset;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] + *chosen;
}

#ifndef ONLY_REVERSE
extern "C" __global__ void columns(const int *in, int *out, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x,
            column = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < rows; ++k) out[row * 16 + column] += in[k * 16 + column] * row;
}

extern "C" __global__ void phases(int *values) {
  const int next = values[(blockIdx.x + 1) % gridDim.x];
  cooperative_groups::this_grid().sync();
  values[blockIdx.x] = next;
}

extern "C" __global__ void waiting(int *arrivals) {
  atomicAdd(arrivals, 1);
  while (*(volatile int *)arrivals < gridDim.x) {
  }
}

extern "C" __global__ void services(cudaTextureObject_t texture, int isWell) {
  int *cell = (int *)malloc(sizeof(int));
  *cell = tex2D<int>(texture, 1.5f, 9.0f);
  printf("%s %d %.1f\n", "texel", *cell, 0.5f);
  free(cell);
  assert(isWell);
}
#endif
