// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel sumRows
// CHECK: variant 'thread, few threads, separate allocations'
// CHECK: line [[#@LINE+3]]: accumulators: sums stays in a register
__global__ void sumRows(const float *matrix, float *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j) sums[i] += matrix[j * n + i];
}

// CHECK-LABEL: kernel oneArray
// CHECK-NOT: stays in a register
__global__ void oneArray(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j) data[i] += data[j * n + i];
}

// CHECK-LABEL: kernel storedPointer
// CHECK-NOT: {{accumulators: |separate allocations}}
__global__ void storedPointer(float **rows, float *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j) sums[i] += rows[j][i];
}

// CHECK-LABEL: kernel acrossBarrier
// CHECK-NOT: stays in a register
__global__ void acrossBarrier(const float *in, float *sums, int n) {
  for (int j = 0; j < n; ++j) {
    float theirs = sums[threadIdx.x ^ 1];
    __syncthreads();
    sums[threadIdx.x] += theirs + in[j];
    __syncthreads();
  }
}

// CHECK-LABEL: kernel signals
// CHECK: no tuned variant
__global__ void signals(const float *in, volatile float *sums, int n) {
  for (int j = 0; j < n; ++j) sums[threadIdx.x] = sums[threadIdx.x] + in[j];
}
