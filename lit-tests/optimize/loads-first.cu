// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel afterDivision
// CHECK: line [[#@LINE+2]]: loads first
__global__ void afterDivision(const float *a, const float *b, float *out) {
  out[threadIdx.x] = 1 / a[threadIdx.x] + b[threadIdx.x];
}

// The second field arrives with the first.
// CHECK-LABEL: kernel sameLine
// CHECK-NOT: loads first
__global__ void sameLine(const float *pairs, float *out) {
  out[threadIdx.x] = 1 / pairs[2 * threadIdx.x] + pairs[2 * threadIdx.x + 1];
}

// CHECK-LABEL: kernel afterStore
// CHECK-NOT: loads first
__global__ void afterStore(float *data, int other) {
  data[other] = 1 / data[threadIdx.x];
  data[0] = data[threadIdx.x + 100];
}

// CHECK-LABEL: kernel addressFromQuotient
// CHECK-NOT: loads first
__global__ void addressFromQuotient(const float *a, float *out) {
  out[threadIdx.x] = a[(int)(100 / a[threadIdx.x])];
}

// CHECK-LABEL: kernel afterBarrier
// CHECK-NOT: loads first
__global__ void afterBarrier(float *data) {
  float inverse = 1 / data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = inverse + data[threadIdx.x + 100];
}
