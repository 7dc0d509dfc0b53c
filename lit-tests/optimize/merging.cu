// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel product
// CHECK: variant 'thread, 4x4 blocks'
// CHECK: variant 'thread, 2x2 blocks'
__global__ void product(const float *a, const float *b, float *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// CHECK-LABEL: kernel warpSums
// CHECK: variant 'thread, 4x1 blocks'
__global__ void warpSums(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, sum = data[i];
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0U, sum, mask);
  data[i] = sum;
}

// CHECK-LABEL: kernel shuffleInSomeBlocks
// CHECK-NOT: blocks merged
__global__ void shuffleInSomeBlocks(int *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = __shfl_down_sync(~0U, data[i], 1);
}

// CHECK-LABEL: kernel barrierInSomeBlocks
// CHECK-NOT: blocks merged
__global__ void barrierInSomeBlocks(int *data, const int *rounds) {
  int *own = data + blockIdx.x * blockDim.x;
  if (rounds[blockIdx.x] == 0) return;
  int theirs = own[threadIdx.x ^ 32];
  __syncthreads();
  own[threadIdx.x] = theirs;
}

// CHECK-LABEL: kernel flatFilter
// CHECK-NOT: blocks merged
__global__ void flatFilter(const float *in, float *out, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % width;
  float sum = 0;
  for (int step = -1; step < 2; ++step)
    if (x + step >= 0 && x + step < width) sum += in[i + step];
  out[i] = sum;
}

// CHECK-LABEL: kernel activeLanes
// CHECK-NOT: blocks merged
__global__ void activeLanes(unsigned *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = __activemask();
}

// CHECK-LABEL: kernel waitsForEarlierBlock
// CHECK: no tuned variant
__global__ void waitsForEarlierBlock(int *turn) {
  while (atomicAdd(turn, 0) != blockIdx.x) {}
  atomicAdd(turn, 1);
}
