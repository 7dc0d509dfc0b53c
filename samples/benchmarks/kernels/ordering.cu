// Scans and a sort, each within a block's segment of the input.
#include "../harness/Register.h"

#define THREADS 256
#define SEGMENT (2 * THREADS)

// Blelloch's work-efficient exclusive scan.
__global__ void scanTree(const int *in, int *out) {
  __shared__ int tree[SEGMENT];
  int tid = threadIdx.x, base = blockIdx.x * SEGMENT;
  tree[tid] = in[base + tid];
  tree[tid + THREADS] = in[base + tid + THREADS];
  int stride = 1;
  for (int active = THREADS; active > 0; active >>= 1) {
    __syncthreads();
    if (tid < active) tree[stride * (2 * tid + 2) - 1] += tree[stride * (2 * tid + 1) - 1];
    stride *= 2;
  }
  if (tid == 0) tree[SEGMENT - 1] = 0;
  for (int active = 1; active <= THREADS; active *= 2) {
    stride >>= 1;
    __syncthreads();
    if (tid < active) {
      int left = stride * (2 * tid + 1) - 1, right = left + stride;
      int carried = tree[left];
      tree[left] = tree[right];
      tree[right] += carried;
    }
  }
  __syncthreads();
  out[base + tid] = tree[tid];
  out[base + tid + THREADS] = tree[tid + THREADS];
}
REGISTER_KERNEL(scanTree);

__global__ void scanShuffle(const int *in, int *out) {
  __shared__ int warpTotals[THREADS / 32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int value = in[i];
  for (int offset = 1; offset < 32; offset *= 2) {
    int before = __shfl_up_sync(0xffffffff, value, offset);
    if (lane >= offset) value += before;
  }
  if (lane == 31) warpTotals[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) value += warpTotals[earlier];
  out[i] = value;
}
REGISTER_KERNEL(scanShuffle);

__global__ void bitonicSort(const int *in, int *out) {
  __shared__ int keys[THREADS];
  unsigned tid = threadIdx.x;
  keys[tid] = in[blockIdx.x * THREADS + tid];
  __syncthreads();
  for (unsigned size = 2; size <= THREADS; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned partner = tid ^ stride;
      if (partner > tid) {
        bool ascending = (tid & size) == 0;
        int mine = keys[tid], theirs = keys[partner];
        if ((mine > theirs) == ascending) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * THREADS + tid] = keys[tid];
}
REGISTER_KERNEL(bitonicSort);
