// A warp that works in place loads in all lanes before it stores in any.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include <cstdio>

__global__ void shift(int *a, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % width, y = i / width;
  a[y * width + x + 1] = a[y * width + x] + a[100 + x] + a[200 + y * width + x] + a[300 + x];
}

__global__ void swapRows(int *a, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  a[(1 - y) * width + x] = a[y * width + x];
}

__global__ void swapInWarps(int *a, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  a[(y ^ 1) * width + x] = a[y * width + x];
}

/// Each layer of 8 x 4 threads is one warp.
__global__ void reverseLayers(int *a, int width) {
  const int x = threadIdx.x, y = threadIdx.y, layer = threadIdx.z * blockDim.y;
  a[(layer + 3 - y) * width + x] = a[(layer + y) * width + x];
}

int main() {
  int *a;
  cudaMallocManaged(&a, 400 * sizeof(int));
  auto run = [&](auto kernel, dim3 block, int width, auto placeOf) {
    for (int i = 0; i < 400; i++) a[i] = i < 100 ? i : 0;
    kernel<<<1, block>>>(a, width);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < 32; i++) wrong += a[placeOf(i)] != i;
    printf("%d wrong\n", wrong);
  };
  // CHECK-COUNT-4: {{^}}0 wrong
  run(shift, 32, 20, [](int i) { return i + 1; });
  run(swapRows, {16, 2}, 16, [](int i) { return i ^ 16; });
  run(swapInWarps, {16, 4}, 16, [](int i) { return i ^ 16; });
  run(reverseLayers, {8, 4, 2}, 8, [](int i) { return i ^ 24; });
}
