// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel transposed
// CHECK-NOT: fewer barriers
// CHECK: line [[#@LINE+5]]: padded: tile has a gap after each 128 bytes
__global__ void transposed(float *data) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = data[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: kernel alreadyPadded
// CHECK-NOT: padded:
__global__ void alreadyPadded(float *data) {
  __shared__ float tile[32][33];
  tile[threadIdx.y][threadIdx.x] = data[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: kernel readInFours
// CHECK-NOT: padded:
__global__ void readInFours(float *data, int n) {
  __shared__ float tile[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) tile[i] = data[i];
  __syncthreads();
  float sum = 0;
  for (int round = 0; round < n; round++)
    for (int k = 0; k < 4; k++) sum += tile[(round + threadIdx.x) % 256 * 4 + k];
  data[threadIdx.x] = sum;
}

// CHECK-LABEL: kernel filledFlatAsBytes
// CHECK-NOT: padded:
__global__ void filledFlatAsBytes(const char *in, float *out) {
  __shared__ float tile[32][32];
  reinterpret_cast<char *>(tile)[threadIdx.y * 32 + threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: kernel walkedByPointer
// CHECK-NOT: padded:
__global__ void walkedByPointer(float *data, int n) {
  __shared__ float tile[32][32];
  for (float *at = tile[threadIdx.y]; at < tile[0] + n; at += 32) at[threadIdx.x] = n;
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: kernel oneBarrierTooMany
// CHECK-NOT: fewer barriers
// CHECK: line [[#@LINE+5]]: fewer barriers
// CHECK-NOT: line [[#@LINE+6]]: fewer barriers
__global__ void oneBarrierTooMany(const float *in, float *out) {
  __shared__ float first[256], second[256];
  first[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  second[threadIdx.x] = in[threadIdx.x + 256];
  __syncthreads();
  out[threadIdx.x] = first[255 - threadIdx.x] + second[255 - threadIdx.x];
}

// The arguments may be one array.
// CHECK-LABEL: kernel throughGlobalMemory
// CHECK-NOT: fewer barriers
__global__ void throughGlobalMemory(float *first, float *second) {
  first[threadIdx.x] = 1;
  __syncthreads();
  second[threadIdx.x ^ 32] = 2;
}

// The second barrier keeps the next round's store from this round's load.
// CHECK-LABEL: kernel aroundLoop
// CHECK-NOT: fewer barriers
__global__ void aroundLoop(float *out, int n) {
  __shared__ float passed[256];
  float value = threadIdx.x;
  for (int round = 0; round < n; ++round) {
    passed[threadIdx.x] = value;
    __syncthreads();
    value += passed[threadIdx.x ^ 32];
    __syncthreads();
  }
  out[threadIdx.x] = value;
}
