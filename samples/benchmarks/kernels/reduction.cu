// Many values into few: through shared memory, shuffles and atomics.
#include "../harness/Register.h"

#define THREADS 256
#define BINS 256

__global__ void reduceShared(const float *in, float *blockSums, int n) {
  extern __shared__ float partial[];
  unsigned tid = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x * 2 + tid;
  float sum = i < n ? in[i] : 0.0f;
  if (i + blockDim.x < n) sum += in[i + blockDim.x];
  partial[tid] = sum;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (tid < stride) partial[tid] += partial[tid + stride];
    __syncthreads();
  }
  if (tid == 0) blockSums[blockIdx.x] = partial[0];
}
REGISTER_KERNEL(reduceShared);

__device__ int warpSum(int value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void reduceShuffle(const int *in, int *blockSums, int n) {
  __shared__ int warpSums[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int sum = warpSum(i < n ? in[i] : 0);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warpSum(lane < blockDim.x / 32 ? warpSums[lane] : 0);
    if (lane == 0) blockSums[blockIdx.x] = sum;
  }
}
REGISTER_KERNEL(reduceShuffle);

__global__ void dotProduct(const float *a, const float *b, float *result, int n) {
  __shared__ float partial[THREADS];
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += a[i] * b[i];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(result, partial[0]);
}
REGISTER_KERNEL(dotProduct);

__global__ void histogram(const unsigned char *bytes, unsigned *bins, int n) {
  __shared__ unsigned blockBins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) blockBins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&blockBins[bytes[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&bins[bin], blockBins[bin]);
}
REGISTER_KERNEL(histogram);
