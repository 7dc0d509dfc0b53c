// Races that programs get away with on a GPU, whose warps stay close together.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
// The sums are 0 + ... + 127 = 8128, and 128 times that. The counter is read as 0, 1 and 2.
// CHECK: {{^}}1040384 1040384 1040384 1040384 3 3{{$}}
// Each bin is counted once, and the scan gives 0 + ... + t.
// CHECK: {{^}}1 1 2016 8128{{$}}
// A lock elsewhere in the kernel changes nothing, and a thread that waits for a later one is
// served. CHECK: {{^}}1040384 1040384 5 5{{$}}
// The distances settle at t, and each thread adds up the other end's tiles: 3 * (127 - t) + 3.
// CHECK: {{^}}63 127 384 3{{$}}
#include <cstdio>

__global__ void tree(int *out) {
  extern __shared__ int sums[];
  const int t = threadIdx.x;
  int value = t;
  for (int round = 0; round < 2; round++) {
    sums[t] = value;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
      if (t < half) sums[t] += sums[t + half];
      __syncthreads();
    }
    value = sums[0];
  }
  out[t] = value;
}

__device__ int sumOfWarp(int value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__device__ int sumOfBlock(int value) {
  __shared__ int sums[32];
  const int lane = threadIdx.x % 32;
  value = sumOfWarp(value);
  if (lane == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return sumOfWarp(lane < blockDim.x / 32 ? sums[lane] : 0);
}

__global__ void warps(int *out) { out[threadIdx.x] = sumOfBlock(sumOfBlock(threadIdx.x)); }

__global__ void counted(int *out) {
  __shared__ int counter;
  int sum = 0;
  for (int round = 0; round < 3; round++) {
    if (threadIdx.x == 0) counter = round;
    __syncthreads();
    sum += counter;
  }
  out[threadIdx.x] = sum;
}

__global__ void histogram(const int *bins, int *out) {
  __shared__ int counts[128];
  counts[threadIdx.x] = 0;
  atomicAdd(&counts[bins[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}

__global__ void scan(int *out) {
  __shared__ int sums[128];
  sums[threadIdx.x] = threadIdx.x;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x >= step) sums[threadIdx.x] += sums[threadIdx.x - step];
  }
  out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void locked(int *lock, int *out) {
  if (threadIdx.x == 0)
    while (atomicCAS(lock, 0, 1)) {
    }
  __syncthreads();
  out[threadIdx.x] = sumOfBlock(sumOfBlock(threadIdx.x));
}

__global__ void waitsInBlock(int *out) {
  __shared__ int value;
  __shared__ volatile int hasRead[4];
  if (threadIdx.x < 4) hasRead[threadIdx.x] = 0;
  if (threadIdx.x == 0) value = 5;
  __syncthreads();
  out[threadIdx.x] = value;
  if (threadIdx.x == 0)
    while (!hasRead[3]) {
    }
  if (threadIdx.x >= 96) hasRead[threadIdx.x / 32] = 1;
}

__global__ void settle(int *out) {
  __shared__ int distances[128], hasChanged;
  const int t = threadIdx.x;
  distances[t] = t == 0 ? 0 : 1000;
  do {
    if (t == 0) hasChanged = 0;
    __syncthreads();
    const int offer = t == 0 ? 0 : distances[t - 1] + 1;
    __syncthreads();
    if (offer < distances[t]) distances[t] = offer, hasChanged = 1;
    __syncthreads();
  } while (hasChanged);
  out[t] = distances[t];
}

__global__ void tiles(int *out) {
  __shared__ int tile[128];
  int sum = 0;
  for (int round = 0; round < 3; round++) {
    tile[threadIdx.x] = threadIdx.x + round;
    __syncthreads();
    sum += tile[127 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

int main() {
  int *out;
  cudaMallocManaged(&out, 3 * 128 * sizeof(int));
  tree<<<1, 128, 128 * sizeof(int)>>>(out);
  warps<<<1, 128>>>(out + 128);
  counted<<<1, 128>>>(out + 256);
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d %d\n", out[0], out[127], out[128], out[255], out[256], out[383]);
  for (int i = 0; i < 128; i++) out[256 + i] = 127 - i;
  histogram<<<1, 128>>>(out + 256, out);
  scan<<<1, 128>>>(out + 128);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", out[0], out[127], out[128 + 63], out[255]);
  out[256] = 0;
  locked<<<1, 128>>>(out + 256, out);
  waitsInBlock<<<1, 128>>>(out + 128);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", out[0], out[127], out[128], out[255]);
  settle<<<1, 128>>>(out);
  tiles<<<1, 128>>>(out + 128);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", out[63], out[127], out[128], out[255]);
}
